#!/usr/bin/env python3
"""Checks completion, hover, go-to-definition, renaming and diagnostics in rust-analyzer."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from editor.analyzer import REQUEST_SECONDS, Analyzer
from editor.checks import CHECKS, SOURCE
from editor.lsp import Refusal, ServerError, connect

REPOSITORY = Path(__file__).resolve().parent.parent
MANIFEST = """\
[package]
name = "scratch"
edition = "2024"

[dependencies]
statemachine = {{ path = {runtime}, features = ["driving"] }}

[workspace]
"""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "toolchain",
        nargs="?",
        type=Path,
        help="a folder whose bin/ has cargo, rustc and rust-analyzer (default: those on PATH)",
    )
    toolchain: Path | None = parser.parse_args().toolchain
    environment = dict(os.environ)
    programs = environment.get("PATH", os.defpath)
    if toolchain:
        programs = str(toolchain.resolve() / "bin")
        environment["PATH"] = os.pathsep.join([programs, *os.get_exec_path()])
    program = find_analyzer(programs)

    with tempfile.TemporaryDirectory(prefix="statemachine-editor-") as folder:
        crate = Path(folder).resolve()
        write_crate(crate)
        environment["CARGO_TARGET_DIR"] = str(crate / "target")
        log = crate / "rust-analyzer.log"
        try:
            with connect(program, crate, environment, log) as connection:
                failed = run_checks(Analyzer(connection, crate))
        except ServerError as error:
            sys.exit(f"{log.read_text(errors='replace')}rust-analyzer: {error}")
    print(f"{len(CHECKS) - failed} passed, {failed} failed")
    return 1 if failed else 0


def find_analyzer(search_path: str) -> Path:
    """Also prints its version. rustup's stand-in exists even where the component does not."""
    if program := shutil.which("rust-analyzer", path=search_path):
        version = subprocess.run(
            [program, "--version"],
            check=False,
            capture_output=True,
            text=True,
            timeout=REQUEST_SECONDS,
        )
        if version.returncode == 0:
            print(version.stdout.strip(), flush=True)
            return Path(program).absolute()
    sys.exit("found no working rust-analyzer; docs/editors.md says how to install one")


def write_crate(crate: Path) -> None:
    runtime = json.dumps(str(REPOSITORY / "statemachine"), ensure_ascii=False)
    (crate / "Cargo.toml").write_text(MANIFEST.format(runtime=runtime), encoding="utf-8")
    # The versions that the workspace is tested with.
    shutil.copy(REPOSITORY / "Cargo.lock", crate)
    (crate / "src").mkdir()
    (crate / "src/lib.rs").write_text(SOURCE)


def run_checks(analyzer: Analyzer) -> int:
    """Gives the number of checks that failed."""
    failed = 0
    for check in CHECKS:
        try:
            problem = check.run(analyzer)
        except Refusal as refusal:
            problem = str(refusal)
        failed += problem is not None
        print(f"FAIL {check.name}: {problem}" if problem else f"ok   {check.name}", flush=True)
    return failed


if __name__ == "__main__":
    sys.exit(main())
