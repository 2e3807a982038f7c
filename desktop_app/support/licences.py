"""The licences of NextDx and of everything that it is built from."""

import re
from importlib import metadata, resources

_LICENCE_FILE = re.compile("LICEN[CS]E|COPYING|NOTICE", re.IGNORECASE)


def licences() -> dict[str, str]:
    """Each part's name, and the text of its licence. NextDx comes first."""
    texts = {f"{part.name} {part.version}": _text_of(part) for part in _with_requirements("nextdx")}
    # Parts whose packages carry no text. An installer adds those of the system libraries that it bundles.
    for file in sorted((resources.files("resources") / "licences").iterdir(), key=lambda file: file.name):
        texts[file.name.removesuffix(".txt")] = file.read_text("utf-8")
    return texts


def _with_requirements(name: str) -> list[metadata.Distribution]:
    found: dict[str, metadata.Distribution] = {}
    waiting = [name]
    for wanted in waiting:
        for part in metadata.distributions(name=wanted):  # none, when it is required on another system only
            if part.name not in found:
                found[part.name] = part
                waiting += [re.split(r"[^\w.-]", line)[0] for line in part.requires or () if "extra ==" not in line]
    return list(found.values())


def _text_of(part: metadata.Distribution) -> str:
    files = [file for file in part.files or () if file.parts[0].endswith(".dist-info")]
    texts = [file.read_text("utf-8") for file in files if _LICENCE_FILE.search(str(file))]
    # Qt's packages only name their licence.
    return "\n\n\n".join(texts) or f"{part.metadata['License']}\n\nThe text is under Qt in this list."
