"""Prints the licences of the crates in the binary. Run it when a dependency changes:

python scripts/third_party_licenses.py > licenses/crates.txt
"""

import json
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TARGETS = [
    "x86_64-unknown-linux-gnu",
    "aarch64-unknown-linux-gnu",
    "x86_64-apple-darwin",
    "aarch64-apple-darwin",
    "x86_64-pc-windows-msvc",
]
LICENCE_FILE = re.compile(r"(licen[cs]e|copying|notice)(?!.*\.(rs|c|h|py)$)", re.IGNORECASE)
APACHE_TERMS = "TERMS AND CONDITIONS FOR USE, REPRODUCTION"
APACHE = "The Apache License, Version 2.0, whose text is in LICENSE-APACHE."


def cargo(*arguments: str) -> str:
    return subprocess.check_output(["cargo", *arguments, "--locked"], cwd=ROOT, text=True)


def linked_crates() -> set[str]:
    targets = [word for target in TARGETS for word in ["--target", target]]
    tree = cargo("tree", "--edges", "normal,no-proc-macro", "--prefix", "none", *targets)
    return {" ".join(line.split()[:2]) for line in tree.splitlines()}


def notices(folder: Path, expression: str) -> set[str]:
    """Where Apache-2.0 is one of the choices we take it, which leaves notices and bundled code."""
    takes_apache = "Apache-2.0" in expression and " AND " not in expression
    texts = {APACHE} if takes_apache else set()
    for path in folder.rglob("*"):
        parts = path.relative_to(folder).parts
        is_shipped = not {"tests", "examples", "benches", "programs"} & set(parts)
        is_a_choice = takes_apache and len(parts) == 1 and "notice" not in path.name.lower()
        if path.is_file() and LICENCE_FILE.match(path.name) and is_shipped and not is_a_choice:
            text = "\n".join(map(str.rstrip, path.read_text(errors="replace").splitlines()))
            # Zstandard offers the GPL beside the BSD licence, which is the one that we take.
            if "GNU GENERAL PUBLIC LICENSE" not in text:
                texts.add(APACHE if APACHE_TERMS in text else text.strip())
    return texts


def main() -> None:
    linked = linked_crates()
    users: dict[str, list[str]] = {}
    for package in json.loads(cargo("metadata", "--format-version", "1"))["packages"]:
        crate, expression = f"{package['name']} v{package['version']}", package["license"] or ""
        if crate in linked and package["source"]:
            authors = ", ".join(re.sub(r" *<.*>", "", author) for author in package["authors"])
            declared = f"Licensed under {expression} by {authors or 'its authors'}."
            for text in notices(Path(package["manifest_path"]).parent, expression) or {declared}:
                users.setdefault(text, []).append(crate)
    for crates, text in sorted((sorted(crates), text) for text, crates in users.items()):
        print("=" * 79, *crates, "-" * 79, text, "", sep="\n")


if __name__ == "__main__":
    main()
