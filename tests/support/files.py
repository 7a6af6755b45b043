"""The files that people send."""

import io
import subprocess


def pdf(*pages, password=None, cipher=None):
    from pypdf import PdfWriter
    from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

    def entries(**values):
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in values.items()})

    font = entries(
        Type=NameObject("/Font"), Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica")
    )
    writer = PdfWriter()
    for text in pages:
        page = writer.add_blank_page(595, 842)
        page[NameObject("/Resources")] = entries(Font=entries(F1=font))
        lines = "".join(f"<{line.encode('latin-1').hex()}> Tj T* " for line in text.splitlines())
        content = DecodedStreamObject()
        content.set_data(f"BT /F1 10 Tf 12 TL 40 800 Td {lines}ET".encode())
        page.replace_contents(content)
    if password is not None:
        writer.encrypt(password, "the owner's", algorithm=cipher)
    saved = io.BytesIO()
    writer.write(saved)
    return saved.getvalue()


def phone_photo(size=(3000, 2000), colour="teal"):
    """A JPEG stored on its side, with a location. Upright, its top half is red."""
    from PIL import ExifTags, Image

    picture = Image.new("RGB", size, colour)
    picture.paste("red", (0, 0, size[0] // 2, size[1]))
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif[ExifTags.IFD.GPSInfo] = {1: "N", 2: (51.0, 30.0, 0.0)}
    saved = io.BytesIO()
    picture.save(saved, "JPEG", exif=exif, comment="at home")
    return saved.getvalue()


def opus(wav):
    encode = ["opusenc", "--quiet", "--ignorelength", "-", "-"]
    return subprocess.run(encode, input=wav, capture_output=True, check=True).stdout


def spoken(words):
    say = ["espeak-ng", "--stdout", words]
    return opus(subprocess.run(say, capture_output=True, check=True).stdout)
