"""The licences of NextDx and of everything that it is built from."""

import re
from importlib import metadata, resources

_LICENCE_FILE = re.compile("LICEN[CS]E|COPYING|NOTICE", re.IGNORECASE)
_REQUIREMENT = re.compile(r"(?P<name>[\w.-]+)(\[(?P<extras>.+?)])?(.*extra == .(?P<for_extra>[\w.-]+))?")


def licences() -> dict[str, str]:
    """Each part's name, and the text of its licence. NextDx comes first."""
    texts = {f"{part.name} {part.version}": _text_of(part) for part in libraries()}
    # Parts whose packages carry no text. An installer adds those of the system libraries that it bundles.
    for file in sorted((resources.files("resources") / "licences").iterdir(), key=lambda file: file.name):
        texts[file.name.removesuffix(".txt")] = file.read_text("utf-8")
    return texts


def libraries() -> list[metadata.Distribution]:
    """NextDx, and whatever it requires, however indirectly."""
    found: dict[str, metadata.Distribution] = {}
    waiting = [("nextdx", "")]
    for name, extras in waiting:
        for part in metadata.distributions(name=name):  # none, when it is required on another system only
            found[part.name] = part
            for needed in filter(None, map(_REQUIREMENT.match, part.requires or ())):
                wanted = needed["for_extra"] is None or needed["for_extra"] in extras.split(",")
                if wanted and (needed["name"], needed["extras"] or "") not in waiting:
                    waiting.append((needed["name"], needed["extras"] or ""))
    return list(found.values())


def _text_of(part: metadata.Distribution) -> str:
    files = [file for file in part.files or () if file.parts[0].endswith(".dist-info")]
    texts = [file.read_text("utf-8") for file in files if _LICENCE_FILE.search(str(file))]
    # Qt's packages only name their licence.
    named = part.metadata.get_all("License-Expression") or part.metadata.get_all("License") or []
    return "\n\n\n".join(texts) or f"{' '.join(named)}\n\nThe text is under Qt in this list."
