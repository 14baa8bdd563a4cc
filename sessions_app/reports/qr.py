import io

import segno


def qr_svg(url: str) -> bytes:
    """Black on white with a clear margin, in either theme: many phones read nothing else."""
    image = io.BytesIO()
    # Not `segno.make`, which may choose a Micro QR that phones cannot read.
    code = segno.make_qr(url, error="m")
    code.save(image, kind="svg", light="#fff", border=4, omitsize=True, xmldecl=False)
    # Without this, seams show between the rows at most sizes.
    return image.getvalue().replace(b"<svg ", b'<svg shape-rendering="crispEdges" ', 1)
