"""Links as QR codes, for phones."""

import segno


def qr_code(text: str) -> list[str]:
    """Rows of 0 for light and 1 for dark, with the margin that scanners need."""
    return ["".join(map(str, row)) for row in segno.make_qr(text).matrix_iter()]
