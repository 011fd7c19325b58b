"""Character cards in each container, built without the product's own writers."""

import base64
import io
import json
import zipfile

from PIL import Image
from PIL.PngImagePlugin import PngInfo


def card_json(spec="chara_card_v2", **fields):
    data = {"name": "Mira", "description": "A lighthouse keeper.", "first_mes": "Ahoy, {{user}}."} | fields
    return json.dumps({"spec": spec, "data": data}).encode()


def picture(size=(40, 60), kind="PNG", **options):
    output = io.BytesIO()
    Image.new("RGB", size, "teal").save(output, kind, **options)
    return output.getvalue()


def card_png(chunk="tEXt", size=(40, 60), **cards):
    info = PngInfo()
    for keyword, card in cards.items():
        add = info.add_itxt if chunk == "iTXt" else info.add_text
        add(keyword, base64.b64encode(card).decode(), zip=chunk != "tEXt")
    return picture(size, pnginfo=info)


def archive(files, method=zipfile.ZIP_DEFLATED):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", method) as packed:
        for name, content in files.items():
            packed.writestr(zipfile.ZipInfo(name), content, method)
    return output.getvalue()
