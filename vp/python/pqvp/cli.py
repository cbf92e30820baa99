"""The `pqvp` command. Modules that are slow to import wait until a command needs them."""

import argparse
import json
import signal
import sys
import tempfile
from pathlib import Path
from typing import NoReturn

from pqvp import simulator
from pqvp.errors import InputError
from pqvp.out_folder import REPORT, RESOLVED, SUMMARY, TRACE, OutFolder

PASSED_ON = ("timing", "seed", "trace", "scheme", "backend")


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see '{self.prog} --help'")


class Version(argparse.Action):
    def __call__(self, *_: object, **__: object) -> NoReturn:
        simulator.become(["--version"])


def folder_name(text: str) -> Path:
    if not text:
        raise argparse.ArgumentTypeError("the name is empty")
    return Path(text)


def trial_count(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= 1_000_000:
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number from 1 to 1000000")
    return int(text)


def make_parser() -> Parser:
    parser = Parser(prog="pqvp", description="A virtual platform for post-quantum cryptography hardware.")
    parser.add_argument("--version", action=Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def configurable(name: str, subject: str, about: str) -> Parser:
        command = commands.add_parser(name, help=about, description=about)
        command.add_argument("input", metavar=subject)
        command.add_argument(
            "--set", action="append", default=[], metavar="KEY=VALUE", help="see 'pqvp list'"
        )
        command.add_argument("--timing", metavar="lt|at", help="loosely (default) or approximately timed")
        command.add_argument("--seed", metavar="N", help="fixes all randomness (default: 1)")
        return command

    def simulating(name: str, subject: str, about: str, out: str) -> Parser:
        command = configurable(name, subject, about)
        command.add_argument(
            "--trace", metavar="summary|operations|transactions", help="how much trace.db holds"
        )
        command.add_argument(
            "--out", type=folder_name, metavar="DIR", help=f"where results go (default: {out})"
        )
        command.add_argument("--report", action="store_true", help="also write report.html")
        command.set_defaults(handler=simulate)
        return command

    simulating(
        "run",
        "SCENARIO",
        "simulate the handshakes of a scenario file or a bundled scenario",
        "pqvp-results/SCENARIO",
    )
    simulating("exec", "FIRMWARE.elf", "run a program on one node, and exit with its status", "nowhere")
    kat = simulating("kat", "FILE.rsp", "run known-answer vectors through the firmware", "nowhere")
    kat.add_argument("--scheme", required=True)
    kat.add_argument("--backend", help="default: software")

    command = configurable("compare", "SCENARIO", "run a scenario on several backends, and compare them")
    command.add_argument(
        "--backend",
        action="append",
        default=[],
        dest="backends",
        metavar="BACKEND",
        help="for both sides; repeat it (default: all that run the scheme)",
    )
    command.add_argument("--json", action="store_true", help="print JSON")
    command.set_defaults(handler=compare_backends)

    about = "answer a question about a model with a table and plots"
    command = commands.add_parser("study", help=about, description=about)
    command.add_argument("name", type=str.lower, choices=simulator.bundled_studies())
    command.add_argument(
        "--set", action="append", default=[], metavar="node.KEY=VALUE", help="see 'pqvp list'"
    )
    command.add_argument("--seed", default="1", metavar="N", help="fixes all randomness (default: 1)")
    command.add_argument("--trials", type=trial_count, metavar="N", help="for each point of a failure rate")
    command.add_argument("--out", type=folder_name, metavar="DIR", help="default: pqvp-results/NAME")
    command.set_defaults(handler=study)

    for name, about, handler in (
        ("validate", "compare the models with their papers", validate),
        ("list", "show scenarios, studies, schemes, backends and parameters", list_everything),
    ):
        command = commands.add_parser(name, help=about, description=about)
        command.add_argument("--json", action="store_true", help="print JSON")
        command.set_defaults(handler=handler)

    command = commands.add_parser("report", help="write report.html from stored results")
    command.add_argument("folder", type=Path, metavar="DIR")
    command.set_defaults(handler=lambda options: report(options.folder))
    return parser


def settings_arguments(options: argparse.Namespace) -> list[str]:
    words = [word for pair in options.set for word in ("--set", pair)]
    for name, value in vars(options).items():
        if value is not None and name in PASSED_ON:
            words += [f"--{name}", value]
    return words


def simulator_arguments(options: argparse.Namespace, source: Path, files: dict[str, Path]) -> list[str]:
    words = [options.command]
    if options.report and options.command != "run":  # A report without operations has no power plot.
        words += ["--set", "simulation.trace=operations"]
    words += settings_arguments(options)
    words += [word for name, path in files.items() for word in (f"--{name}", str(path))]
    return [*words, "--", str(source)]


def present(command: str, folder: Path) -> None:
    if command == "exec":
        return
    from pqvp import results, show_run

    (show_run.show_run if command == "run" else show_run.show_kat)(results.load_summary(folder))


def simulate(options: argparse.Namespace) -> int:
    is_run = options.command == "run"
    source = simulator.find_scenario(options.input) if is_run else Path(options.input)
    if options.out or options.report or is_run:
        return simulate_into(OutFolder(options.out or Path("pqvp-results", source.stem)), options, source)
    if options.command == "exec":
        simulator.become(simulator_arguments(options, source, {}))
    with tempfile.TemporaryDirectory() as scratch:
        summary = Path(scratch, SUMMARY)
        status = simulator.run(simulator_arguments(options, source, {"summary": summary}))
        if summary.exists():
            present(options.command, summary.parent)
    return status


def simulate_into(out: OutFolder, options: argparse.Namespace, source: Path) -> int:
    names = {"summary": SUMMARY, "database": TRACE}
    if options.command == "run":
        names["resolved"] = RESOLVED
    out.check([*names.values(), *([REPORT] if options.report else [])])
    with out.staging() as scratch:
        files = {option: scratch / name for option, name in names.items()}
        status = simulator.run(simulator_arguments(options, source, files))
        if not files["summary"].exists():
            return status
        interrupted = json.loads(files["summary"].read_bytes())["status"] == "interrupted"
        if interrupted and (out.path / SUMMARY).exists():
            out = OutFolder(out.path / "interrupted")
            out.path.mkdir(exist_ok=True)
        out.publish(scratch)
    present(options.command, out.path)
    print(f"Results: {out.path}", file=sys.stderr)
    if options.report:
        report(out.path)
    return status


def compare_backends(options: argparse.Namespace) -> int:
    from pqvp.compare import compare, show_comparison

    if chosen := [
        pair for pair in options.set if pair.partition("=")[0].strip().lower().endswith(".backend")
    ]:
        raise InputError(f"--set {chosen[0]}: compare sets the backends itself; name them with --backend")
    scenario = simulator.find_scenario(options.input)
    first, rows = compare(scenario, settings_arguments(options), options.backends)
    if options.json:
        print(json.dumps(rows, indent=1))
    else:
        show_comparison(first, rows)
    return int(any(row["status"] != "ok" for row in rows))


def study(options: argparse.Namespace) -> int:
    from pqvp.study import Request, run_study

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if bare := [pair for pair in options.set if "=" not in pair]:
        raise InputError(f"--set {bare[0]}: write KEY=VALUE")
    overrides = {key.strip().lower(): value for key, value in (pair.split("=", 1) for pair in options.set)}
    out = OutFolder(options.out or Path("pqvp-results", options.name))
    run_study(
        simulator.bundled_studies()[options.name], Request(overrides, options.seed, options.trials), out
    )
    return 0


def report(folder: Path) -> int:
    from pqvp.report.page import render

    out = OutFolder(folder)
    out.check([REPORT])
    page = render(folder)
    with out.staging() as scratch:
        (scratch / REPORT).write_text(page, encoding="utf-8")
        out.publish(scratch)
    print(f"Report: {folder / REPORT}", file=sys.stderr)
    return 0


def validate(options: argparse.Namespace) -> int:
    if options.json:
        simulator.become(["validate"])
    from pqvp.show_platform import show_validation

    figures, status = simulator.ask("validate")
    show_validation(figures)
    return status


def list_everything(options: argparse.Namespace) -> int:
    listing, status = simulator.ask("list")
    scenarios, studies = simulator.bundled_scenarios(), simulator.bundled_studies()
    if options.json:
        print(json.dumps({"scenarios": list(scenarios), "studies": list(studies), **listing}, indent=1))
    else:
        from pqvp.show_platform import show_listing

        show_listing(listing, scenarios, studies)
    return status


def main() -> int:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    try:
        options = make_parser().parse_args()
        status: int = options.handler(options)
    except InputError as error:
        print(f"pqvp: {error}", file=sys.stderr)
        return 2
    except OSError as error:
        print(f"pqvp: {error.filename or 'cannot write'}: {error.strerror}", file=sys.stderr)
        return 2
    return status
