"""From the name at the top of a notebook to that student's own numbers."""

import hashlib
import unicodedata


def seed_name(name: object) -> str:
    """A name without case, accents, spaces or punctuation, which people do not retype alike."""
    text = unicodedata.normalize("NFKD", name if isinstance(name, str) else "").casefold()
    return "".join(filter(str.isalnum, text)) or text.strip()


def position(name: str, id: str, count: int) -> int:
    """A position below `count`. Answered notebooks depend on it, so it must never change."""
    digest = hashlib.sha256(f"{id}:{seed_name(name)}".encode(errors="replace")).digest()
    return int.from_bytes(digest[:8], "big") % count
