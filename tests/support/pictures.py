import io

from PIL import Image


def picture(kind="PNG", colour="teal"):
    Image.new("RGB", (40, 20), colour).save(output := io.BytesIO(), kind)
    return output.getvalue()
