"""Writes seeded random RV32 programs that end by printing their registers and a checksum of their memory.

A program is a loop round a list of pieces, run often enough for the JIT to translate them. Each piece's
result goes into a running checksum, so that a wrong value cannot be overwritten unseen.
"""

import random

ROUNDS = 60
MEMORY_BYTES = 4096

# Reserved: sp points at the middle of the memory, gp holds the running checksum, tp counts rounds.
FREE = [f"x{index}" for index in range(32) if index not in (2, 3, 4)]
WRITABLE = FREE[1:]
COMPRESSIBLE = [f"x{index}" for index in range(8, 16)]
EDGES = [0, 1, 2, 31, 32, 0x7F, 0x80, 0xFF00, 0x8000, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFE, 0xFFFFFFFF]

REGISTER = ["add", "sub", "sll", "slt", "sltu", "xor", "srl", "sra", "or", "and"]
REGISTER += ["mul", "mulh", "mulhsu", "mulhu", "div", "divu", "rem", "remu"]
REGISTER += ["andn", "orn", "xnor", "max", "maxu", "min", "minu", "rol", "ror", "pack", "packh"]
IMMEDIATE = ["addi", "slti", "sltiu", "xori", "ori", "andi"]
SHIFT = ["slli", "srli", "srai", "rori"]
UNARY = ["clz", "ctz", "cpop", "sext.b", "sext.h", "zext.h", "orc.b", "rev8", "brev8", "zip", "unzip"]
UPPER = ["lui", "auipc"]
ACCESS_BYTES = {"lb": 1, "lbu": 1, "lh": 2, "lhu": 2, "lw": 4, "sb": 1, "sh": 2, "sw": 4}
ATOMIC = [f"amo{name}.w" for name in ["swap", "add", "xor", "and", "or", "min", "max", "minu", "maxu"]]
BRANCH = ["beq", "bne", "blt", "bge", "bltu", "bgeu", "c.beqz", "c.bnez"]
CSR = ["csrrw", "csrrs", "csrrc", "csrrwi", "csrrsi", "csrrci"]
COMPRESSED = ["c.li", "c.lui", "c.addi", "c.andi", "c.slli", "c.srli", "c.srai"]
COMPRESSED += ["c.mv", "c.add", "c.sub", "c.xor", "c.or", "c.and"]
COMPRESSED += ["c.addi4spn", "c.addi16sp", "c.lw", "c.sw", "c.lwsp", "c.swsp", "c.nop"]
CALL = ["jal", "jalr", "c.jal", "c.jalr"]
JUMP = ["j", "jr", "c.j", "c.jr"]
TRAP = ["ecall", "ebreak", "c.ebreak; c.nop"]
TRAP += [".word 0xffffffff", "csrw mhartid, x1", "lw x1, 0(x0)", "sw x1, 8(x0)"]
FENCE = ["fence", "fence.tso"]

PROGRAM = """
    .option norelax
    .option norvc
    .globl _start
_start:
    la t0, handler
    csrw mtvec, t0
    csrw mscratch, zero
    la sp, memory + {middle}
    li gp, 0
    li tp, {rounds}
{setup}
round:
{body}
    addi tp, tp, -1
    beqz tp, report
    j round

{functions}

    .option rvc; .balign 4; .option norvc
handler:  # Adds the trap's details to the checksum, and skips four bytes.
    sw t0, -2048(sp)
    .irp csr, mcause, mtval, mepc
    csrr t0, \\csr
    add gp, gp, t0
    .endr
    addi t0, t0, 4
    csrw mepc, t0
    lw t0, -2048(sp)
    mret

report:
    fence.i
    addi sp, sp, 2047
    .irp index, {indices}
    sw x\\index, 1 + 4 * \\index(sp)
    .endr
    la s0, memory
    addi s1, sp, 1
    li a0, 0
1:  lw t0, (s0)
    rori a0, a0, 5
    add a0, a0, t0
    addi s0, s0, 4
    bne s0, s1, 1b
    addi s1, s1, 4 * 32
2:  jal print  # The checksum of the memory takes the place of x0.
    addi s0, s0, 4
    lw a0, (s0)
    bne s0, s1, 2b
    li t0, 0x100000
    li t1, 0x5555
    sw t1, (t0)
3:  j 3b

print:  # a0 as a line of eight letters, from a for 0 to p for 15.
    li t0, 0x10000000
    .rept 8
    rori a0, a0, 28
    andi t1, a0, 15
    addi t1, t1, 'a'
    sb t1, (t0)
    .endr
    li t1, 10
    sb t1, (t0)
    ret

    .data
    .balign 4096
memory:
    .word {memory}
    .zero 4 * 33
"""


def compressed(line):
    return f".option rvc; {line}; .option norvc" if line.startswith("c.") else line


class Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.labels = 0
        self.functions = []

    def program(self):
        """Every instruction is in every program, several times."""
        pieces = [(make, name) for make, names in self.simple_kinds() for name in names] * 5
        pieces += [(self.branch, name) for name in BRANCH] * 4
        pieces += [(self.call, name) for name in CALL] * 3 + [(self.jump, name) for name in JUMP] * 2
        pieces += [(self.loop, None), (self.reservation, None)] * 6
        pieces += [(self.atomic, name) for name in ATOMIC] + [(self.csr, name) for name in CSR]
        pieces += [(lambda line: [line], line) for line in TRAP + FENCE]
        self.random.shuffle(pieces)
        body = [line for make, name in pieces for line in make(name)]
        return PROGRAM.format(
            middle=MEMORY_BYTES // 2,
            rounds=ROUNDS,
            setup="\n".join(f"li {register}, {self.value()}" for register in WRITABLE),
            body="\n".join(map(compressed, body)),
            functions="\n".join(map(compressed, self.functions)),
            indices=", ".join(map(str, range(1, 32))),
            memory=", ".join(str(self.value()) for _ in range(MEMORY_BYTES // 4)),
        )

    def simple_kinds(self):
        return [
            (self.arithmetic, REGISTER + IMMEDIATE + SHIFT + UNARY + UPPER),
            (self.access, list(ACCESS_BYTES) * 2),
            (self.short, COMPRESSED),
        ]

    def value(self):
        return self.random.choice(EDGES) if self.random.random() < 0.4 else self.random.getrandbits(32)

    def label(self):
        self.labels += 1
        return f".L{self.labels}"

    def operands(self, registers=FREE):
        """Three registers, which often coincide, and the lines that give the last two fresh values."""
        few = self.random.sample(registers, self.random.choice([2, 6]))
        rd, rs1, rs2 = self.random.choices(few, k=3)
        lines = []
        for register in (rs1, rs2):
            edge = f"li {register}, {self.value()}"
            varying = f"rori {register}, gp, {self.random.randrange(32)}"
            lines += self.random.choice([[], [edge], [varying]])
        return rd, rs1, rs2, lines

    @staticmethod
    def record(register):
        return ["rori gp, gp, 7", f"add gp, gp, {register}"]

    def arithmetic(self, name):
        rd, rs1, rs2, lines = self.operands()
        if name in UPPER:
            sources = [self.value() >> 12]
        elif name in IMMEDIATE:
            sources = [rs1, self.random.choice([0, 1, -1, 2047, -2048, self.random.randint(-2048, 2047)])]
        elif name in SHIFT:
            sources = [rs1, self.random.randrange(32)]
        else:
            sources = [rs1] if name in UNARY else [rs1, rs2]
        return [*lines, f"{name} {rd}, {', '.join(map(str, sources))}", *self.record(rd)]

    def pointer(self, register):
        """Points the register at a word near sp, another in each round."""
        return [f"andi {register}, gp, 0xfc", f"add {register}, {register}, sp"]

    def access(self, name):
        register, base = self.random.choice(FREE), self.random.choice(WRITABLE)
        alignment = 1 if self.random.random() < 0.2 else ACCESS_BYTES[name]
        offset = self.random.randrange(-1600, 1600, alignment)
        return [*self.pointer(base), f"{name} {register}, {offset}({base})", *self.record(register)]

    def short(self, name):
        _, rd, rs, lines = self.operands(COMPRESSIBLE)
        wide, between = self.random.choice(WRITABLE), self.random.randint
        sign = self.random.choice([1, -1])
        if name in ("c.lw", "c.sw"):
            lines += [*self.pointer(rs), f"{name} {rd}, {4 * between(0, 31)}({rs})"]
        elif name in ("c.lwsp", "c.swsp"):
            rd = wide
            lines += [f"{name} {rd}, {4 * between(0, 63)}(sp)"]
        elif name == "c.addi16sp":
            step = 16 * sign * between(1, 31)
            lines += [f"{name} sp, {step}", f"mv {rd}, sp", f"addi sp, sp, {-step}"]
        elif name == "c.nop":
            lines += [name]
        else:
            if name in ("c.li", "c.lui", "c.addi", "c.slli", "c.mv", "c.add"):
                rd = wide
            source = {
                "c.addi4spn": f"sp, {4 * between(1, 255)}",
                "c.lui": sign * between(1, 31) & 0xFFFFF,
                **dict.fromkeys(["c.li", "c.addi", "c.andi"], sign * between(1, 31)),
                **dict.fromkeys(["c.slli", "c.srli", "c.srai"], between(1, 31)),
            }.get(name, rs)
            lines += [f"{name} {rd}, {source}"]
        return lines + self.record(rd)

    def filler(self, most):
        kinds = self.random.choices(self.simple_kinds(), k=self.random.randint(1, most))
        return [line for make, names in kinds for line in make(self.random.choice(names))]

    def branch(self, name):
        short = name.startswith("c.")
        _, rs1, rs2, lines = self.operands(COMPRESSIBLE if short else FREE)
        if self.random.random() < 0.5:
            lines += [f"andi {rs1}, gp, 1", f"andi {rs2}, tp, 1"]
        target = self.label()
        sources = rs1 if short else f"{rs1}, {rs2}"
        return [*lines, f"{name} {sources}, {target}", *self.filler(4 if short else 12), f"{target}:"]

    def loop(self, _):
        """Counts in memory that no other piece touches."""
        start, counter = self.label(), self.random.choice(COMPRESSIBLE)
        lines = [f"li {counter}, {self.random.randint(2, 9)}", f"{start}:", f"sw {counter}, -2044(sp)"]
        lines += [*self.filler(4), f"lw {counter}, -2044(sp)", f"addi {counter}, {counter}, -1"]
        return [*lines, f"{self.random.choice(['bnez', 'c.bnez'])} {counter}, {start}"]

    def transfer(self, name, target):
        register = self.random.choice(WRITABLE)
        if name in ("jalr", "jr"):
            offset = self.random.randint(-2047, 2047)
            return [f"la {register}, {target} + 1 - {offset}", f"{name} {offset}({register})"]
        if name in ("c.jalr", "c.jr"):
            return [f"la {register}, {target}", f"{name} {register}"]
        return [f"{name} {target}"]

    def jump(self, name):
        target = self.label()
        return [*self.transfer(name, target), *self.filler(20), f"{target}:"]

    def call(self, name):
        """In odd rounds the function returns past the instruction after the call."""
        function, after = self.label(), self.label()
        lines = [f"{function}:", "sw ra, -2040(sp)", *self.filler(3), "lw ra, -2040(sp)", *self.record("ra")]
        lines += ["andi t0, tp, 1", "sub t0, zero, t0", "andi t0, t0, 4", "add ra, ra, t0", "ret"]
        call = [*self.transfer(name, function), "not gp, gp"]
        if name == "c.jal":  # Its reach is short.
            return [f"j {after}", *lines, f"{after}:", *call]
        self.functions += lines
        return call

    def atomic(self, name):
        rd, _, value, lines = self.operands()
        base = self.random.choice(WRITABLE)
        order = self.random.choice(["", ".aq", ".rl", ".aqrl"])
        return [*lines, *self.pointer(base), f"{name}{order} {rd}, {value}, ({base})", *self.record(rd)]

    def reservation(self, _):
        """The first sc succeeds and the second fails."""
        base, old, status = self.random.sample(WRITABLE, 3)
        store = [f"sc.w {status}, gp, ({base})", *self.record(status)]
        return [*self.pointer(base), f"lr.w {old}, ({base})", *self.record(old), *store, *store]

    def csr(self, name):
        rd, rs1, _, lines = self.operands()
        source = self.random.randrange(32) if name.endswith("i") else rs1
        return [*lines, f"{name} {rd}, mscratch, {source}", *self.record(rd)]


def random_program(seed):
    return Writer(seed).program()
