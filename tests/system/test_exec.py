"""`pqvp exec` on other people's programs. Where QEMU can run one too, it gives the expected result."""

import subprocess

import pytest

from programs import build_c, printed
from support import build_elf, pqvp, qemu, settings

ENGINES = ["jit", "interpreter"]


def assert_as_on_qemu(elf, *qemu_options):
    theirs = qemu(elf, *qemu_options)
    for timing in ("lt", "at"):
        ours = pqvp("exec", elf, "--timing", timing, check=False)
        assert (ours.returncode, ours.stdout, ours.stderr) == (
            theirs.returncode,
            theirs.stdout + theirs.stderr,
            "",
        )
    return theirs


@pytest.mark.parametrize("status", [0, 1, 42])
def test_output_is_the_uarts_alone_and_the_status_the_guests(tmp_path, status):
    elf = build_c(f"int main(void) {{ print(0xC0FFEE); return {status}; }}", tmp_path)
    assert assert_as_on_qemu(elf).returncode == status
    assert not list(tmp_path.glob("pqvp-results"))


def test_a_status_of_256_does_not_turn_into_success(tmp_path):
    assert pqvp("exec", build_c("int main(void) { return 256; }", tmp_path), check=False).returncode == 1


def test_picolibc_prints_and_exits_by_semihosting(tmp_path):
    source = tmp_path / "hello.c"
    source.write_text('#include <stdio.h>\nint main(void) { printf("%d\\n", 6 * 7); return 5; }')
    layout = "-Wl,--defsym=__flash=0x80000000,--defsym=__ram=0x80200000"
    options = [
        "--specs=picolibc.specs",
        "--oslib=semihost",
        "--crt0=hosted",
        "-march=rv32imac",
        "-mabi=ilp32",
        layout,
    ]
    subprocess.run(["riscv64-unknown-elf-gcc", *options, source, "-o", tmp_path / "hello.elf"], check=True)
    assert assert_as_on_qemu(tmp_path / "hello.elf", "-semihosting").returncode == 5


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    ("command", "status", "message"),
    [(1, 0, ""), (2 * 9 + 1, 9, ""), (0x1000, 1, "only its exit and console")],
)
def test_tohost_prints_and_exits(tmp_path, engine, command, status, message):
    source = f"""volatile uint64_t tohost;
        int main(void) {{
            for (const char *c = "ok"; *c; ++c) {{ tohost = 0x0101000000000000 | *c; while (tohost) {{}} }}
            for (;;) tohost = {command};
        }}"""
    process = pqvp("exec", build_c(source, tmp_path), "--set", f"node.cpu.engine={engine}", check=False)
    assert (process.returncode, process.stdout) == (status, "ok")
    assert message in process.stderr


def test_clint_plic_and_uart_interrupt_as_on_qemu(tmp_path):
    source = """
        static volatile uint32_t log[8], count;
        HANDLER handler(void) {
            const uint32_t cause = log[count++] = CSR_READ(mcause);
            if (cause == 0x80000003) REG(0x02000000) = 0;
            if (cause == 0x80000007) REG(MTIMECMP + 4) = -1;
            if (cause == 0x8000000B) {
                const uint32_t source = log[count++] = REG(PLIC + 0x200004);
                log[count++] = UART(2), log[count++] = UART(2);
                UART(1) = 0;
                REG(PLIC + 0x200004) = source;
            }
        }
        int main(void) {
            UART(3) = 0x83, UART(0) = 3, UART(1) = 1;
            const uint32_t divisor = UART(0) | UART(1) << 8;
            UART(3) = 3, UART(2) = 1, UART(7) = 0x5A;
            REG(MTIMECMP + 4) = -1;
            CSR_WRITE(mtvec, handler), CSR_WRITE(mie, 0x888), CSR_WRITE(mstatus, 8);
            REG(0x02000000) = 1;
            while (count < 1) {}
            const uint32_t due = REG(MTIMECMP) = REG(MTIME) + 1000;
            REG(MTIMECMP + 4) = 0;
            while (count < 2) __asm__ volatile("wfi");
            const uint32_t waited = CSR_READ(time) >= due;
            REG(PLIC + 4 * 10) = 1, REG(PLIC + 0x2000) = 1 << 10, UART(1) = 2;
            while (count < 6) {}
            for (uint32_t i = 0; i < count; ++i) print(log[i]);
            print(divisor), print(waited), print(UART(5)), print(UART(7));
            return 0;
        }"""
    assert len(printed(assert_as_on_qemu(build_c(source, tmp_path)))) == 10


def test_segments_load_at_their_physical_address_and_an_empty_one_is_ignored(tmp_path):
    script = tmp_path / "link.ld"
    script.write_text("""PHDRS { code PT_LOAD; data PT_LOAD; nothing PT_LOAD AT(0x1000); }
        SECTIONS { .text 0x80000000 : { *(.text.unlikely) *(.text*) *(.rodata*) } :code
                   .sdata 0x80300000 : AT(0x80200000) { *(.sdata) } :data }""")
    source = """uint32_t value = 0xFEED;
                int main(void) { print(REG(0x80200000)), print(REG(0x80300000)); return 0; }"""
    assert printed(assert_as_on_qemu(build_c(source, tmp_path, flags=["-T", script]))) == [0xFEED, 0]


def test_elf_headers_in_the_page_before_ram_are_no_error(tmp_path):
    source = ".globl _start\n_start: li a0, 0x100000\nli a1, 0x33333\nsw a1, (a0)\nj ."
    assert assert_as_on_qemu(build_elf(source, tmp_path, flags=["-Wl,--no-omagic"])).returncode == 3


@pytest.mark.parametrize("timing", ["lt", "at"])
def test_an_interrupt_near_a_quantum_edge_comes_once_and_at_the_same_time(tmp_path, timing):
    source = """
        static volatile uint32_t calls, cycle;
        HANDLER handler(void) { cycle = CSR_READ(mcycle), ++calls, REG(MTIMECMP + 4) = -1; }
        int main(void) {
            CSR_WRITE(mtvec, handler), CSR_WRITE(mie, 0x80), CSR_WRITE(mstatus, 8);
            for (uint32_t tick = 999; tick < 3100; tick += 1001) {
                REG(MTIMECMP) = tick, REG(MTIMECMP + 4) = 0;
                for (volatile int i = 0; i < 900; ++i) {}
                while (CSR_READ(time) < tick + 20) {}
                print(calls), print(cycle);
            }
            return 0;
        }"""
    elf = build_c(source, tmp_path)
    outputs = [
        printed(
            pqvp(
                "exec",
                elf,
                "--timing",
                timing,
                *settings({"simulation.quantum": quantum, "node.cpu.engine": engine}),
            )
        )
        for quantum in ("10 ns", "100 us", "10 ms")
        for engine in ENGINES
    ]
    assert all(output == outputs[0] for output in outputs)
    assert outputs[0][::2] == [1, 2, 3]
    assert outputs[0][1::2] == pytest.approx([9990, 20000, 30010], abs=20)


@pytest.mark.parametrize("timing", ["lt", "at"])
def test_bus_wait_states_show_in_mcycle(tmp_path, timing):
    source = """int main(void) {
        uint32_t before, after;
        __asm__ volatile("csrr %0, mcycle; lbu zero, 7(%2); csrr %1, mcycle"
                         : "=&r"(before), "=r"(after) : "r"(0x10000000));
        print(after - before);
        return 0;
    }"""
    elf = build_c(source, tmp_path)
    for wait, cycles in (("0", 0), ("70 ns", 7)):
        process = pqvp("exec", elf, "--timing", timing, "--set", f"node.uart.costs.access_wait={wait}")
        assert printed(process) == [
            1 + 2 + 2 + cycles
        ]  # csrr, the load, and the bus's address and data cycles


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("dmi", ["true", "false"])
def test_code_that_dma_wrote_runs_after_fence_i(tmp_path, engine, dmi):
    source = """
        static uint32_t code[2];
        int main(void) {
            for (uint32_t value = 1; value <= 2; ++value) {
                volatile uint32_t fresh[2] = {value << 20 | 0x513, 0x8067};  // li a0, value; ret
                start_dma(fresh, code, 8);
                while (REG(DMA + 16) & 1) {}
                __asm__ volatile("fence.i" : : : "memory");
                uint32_t sum = 0;
                for (int i = 0; i < 4096; ++i) sum += ((uint32_t (*)(void))code)();
                print(sum);
            }
            return 0;
        }"""
    process = pqvp(
        "exec", build_c(source, tmp_path), *settings({"node.cpu.engine": engine, "node.cpu.dmi": dmi})
    )
    assert printed(process) == [4096, 8192]


def test_a_misaligned_load_is_split_or_trapped_as_the_scenario_says(tmp_path):
    source = """
        HANDLER handler(void) { print(CSR_READ(mtval)); finish(CSR_READ(mcause)); }
        int main(void) {
            uint32_t value;
            CSR_WRITE(mtvec, handler);
            REG(0x80200000) = 0x44332211, REG(0x80200004) = 0x88776655;
            __asm__ volatile("lw %0, 3(%1)" : "=r"(value) : "r"(0x80200000) : "memory");
            print(value);
            return 0;
        }"""
    elf = build_c(source, tmp_path)
    assert printed(pqvp("exec", elf)) == [0x77665544]
    trapped = pqvp("exec", elf, "--set", "node.cpu.misaligned=trap", check=False)
    assert (trapped.returncode, printed(trapped)) == (4, [0x80200003])


def test_a_crash_names_the_function_and_the_cause(tmp_path):
    process = pqvp("exec", build_c("int main(void) { return REG(0x3000); }", tmp_path), check=False)
    assert process.returncode == 1
    assert "crashed in main" in process.stderr
    assert "bus error loading from 0x00003000" in process.stderr


@pytest.mark.parametrize("timing", ["lt", "at"])
def test_a_copy_that_the_exit_cuts_short_is_charged_for_what_it_moved(simulate, tmp_path, timing):
    source = """int main(void) {
        start_dma((void *)0x80200000, (void *)0x80400000, 1 << 20);
        for (volatile int i = 0; i < 1000; ++i) {}
        return 0;
    }"""
    run = simulate("exec", build_c(source, tmp_path), "--timing", timing, "--trace", "transactions")
    written = run.value("SELECT sum(bytes) FROM transactions WHERE initiator = 'dma' AND command = 'write'")
    assert run.value("SELECT energy_fj FROM operations") == pytest.approx(500 * written, abs=500 * 64)


def test_a_stall_of_billions_of_cycles_shows_in_mcycle(tmp_path):
    source = """int main(void) {
        start_dma((void *)0x80200000, (void *)0x80400000, 2 << 20);
        while (REG(DMA + 16) & 1) {}
        print(CSR_READ(mcycleh)), print(CSR_READ(mcycle));
        return 0;
    }"""
    starved = {"node.bus.arbitration": "priority", "node.bus.clock": "1 MHz", "node.cpu.clock": "5 GHz"}
    high, low = printed(pqvp("exec", build_c(source, tmp_path), "--timing", "at", *settings(starved)))
    assert high << 32 | low == pytest.approx(2 * (2 << 20) // 64 * 17 * 5000, rel=1e-4)


def test_a_byte_written_to_mtime_leaves_its_other_bytes_running(tmp_path):
    source = """int main(void) {
        while (REG(MTIME) < 0x1200) {}
        *(volatile uint8_t *)(MTIME + 3) = 1;
        print(REG(MTIME) >> 8);
        return 0;
    }"""
    assert printed(pqvp("exec", build_c(source, tmp_path))) == [0x010012]
