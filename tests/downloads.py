"""Making the zips that an LMS gives."""

import io
from zipfile import ZIP_DEFLATED, ZipFile


def zipped(files):
    """The bytes of a zip of {name or ZipInfo: text or bytes}."""
    buffer = io.BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()
