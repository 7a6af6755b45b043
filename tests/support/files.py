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


def word(*paragraphs, build=None):
    import docx

    document = docx.Document()
    for text in paragraphs:
        document.add_paragraph(text)
    if build:
        build(document)
    document.save(saved := io.BytesIO())
    return saved.getvalue()


def printed(*rows):
    """A slip of paper, a little askew, with any second part of a row at its right edge."""
    from PIL import Image, ImageDraw

    paper = Image.new("RGB", (640, 80 + 48 * len(rows)), "ivory")
    pen = ImageDraw.Draw(paper)
    for number, row in enumerate(rows):
        left, _, right = row.partition("\t")
        pen.text((40, 40 + 48 * number), left, "black", font_size=30)
        pen.text((600, 40 + 48 * number), right, "black", font_size=30, anchor="ra")
    return paper.rotate(4, Image.Resampling.BICUBIC, expand=True, fillcolor="grey")


def saved_as(picture, kind):
    import pillow_heif

    pillow_heif.register_heif_opener()
    picture.save(saved := io.BytesIO(), kind, dpi=(96, 96))
    return saved.getvalue()


def scan(picture, stamp="Scanned with a phone"):
    """A PDF page that is a picture, with a scanner app's line of real text on it."""
    from pypdf import PdfReader, PdfWriter

    writer = PdfWriter(clone_from=io.BytesIO(pdf(stamp)))
    writer.pages[0].merge_page(PdfReader(io.BytesIO(saved_as(picture, "PDF"))).pages[0])
    writer.write(saved := io.BytesIO())
    return saved.getvalue()


def phone_photo(size=(3000, 2000), colour="teal", kind="JPEG"):
    """A photo stored on its side, with a location. Upright, its top half is red."""
    import pillow_heif
    from PIL import ExifTags, Image

    pillow_heif.register_heif_opener()
    picture = Image.new("RGB", size, colour)
    picture.paste("red", (0, 0, size[0] // 2, size[1]))
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif[ExifTags.IFD.GPSInfo] = {1: "N", 2: (51.0, 30.0, 0.0)}
    saved = io.BytesIO()
    picture.save(saved, kind, exif=exif.tobytes(), comment="at home")
    return saved.getvalue()


def opus(wav):
    encode = ["opusenc", "--quiet", "--ignorelength", "-", "-"]
    return subprocess.run(encode, input=wav, capture_output=True, check=True).stdout


def spoken(words):
    say = ["espeak-ng", "--stdout", words]
    return opus(subprocess.run(say, capture_output=True, check=True).stdout)
