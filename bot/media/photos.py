"""Make a phone's photo fit for a page or a vision model."""

import base64
import io
from dataclasses import dataclass
from typing import TYPE_CHECKING

from bot.core.errors import PocketdeskError

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_MEGAPIXELS = 70
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF", "AVIF", "HEIF")


@dataclass(frozen=True)
class Photo:
    data: bytes
    media_type: str
    width: int
    height: int

    @property
    def data_url(self) -> str:
        return f"data:{self.media_type};base64,{base64.b64encode(self.data).decode()}"


def upright(data: bytes, longest_side: int) -> "Image":
    """The picture the right way up, in sRGB and no larger than asked. Blocks."""
    from PIL import Image, ImageOps
    from pillow_heif import register_heif_opener

    register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
    too_large = PocketdeskError(f"That picture is over my limit of {MAX_MEGAPIXELS} megapixels.")
    try:
        with Image.open(io.BytesIO(data), formats=_FORMATS) as original:
            # A JPEG can be decoded at a fraction of its size, so shrink before counting.
            original.draft(None, (longest_side, longest_side))
            if original.width * original.height > MAX_MEGAPIXELS * 1_000_000:
                raise too_large
            picture = _in_srgb(ImageOps.exif_transpose(original))
    except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        raise too_large from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise PocketdeskError(
            "I couldn't open that picture. Send it as a photo, or as a JPEG, HEIC or PNG file."
        ) from error
    picture.thumbnail((longest_side, longest_side), Image.Resampling.LANCZOS)
    return picture


def prepare_photo(data: bytes, longest_side: int) -> Photo:
    """The `upright` picture as a file without metadata. Blocks."""
    from PIL import Image

    picture = upright(data, longest_side)
    # Rebuilt from pixels alone, so no location, comment or thumbnail can come along.
    clean = Image.frombytes(picture.mode, picture.size, picture.tobytes())
    kind = "png" if clean.mode == "RGBA" else "jpeg"
    saved = io.BytesIO()
    clean.save(saved, kind, quality=82, optimize=kind == "jpeg")
    return Photo(saved.getvalue(), f"image/{kind}", clean.width, clean.height)


def _in_srgb(picture: "Image") -> "Image":
    from PIL import ImageCms

    if picture.has_transparency_data:
        rgba = picture.convert("RGBA")
        if rgba.getchannel("A").getextrema() != (255, 255):
            return rgba
    if picture.mode.startswith("I;16"):
        picture = picture.point(lambda level: level / 256)
    if profile := picture.info.get("icc_profile"):
        try:
            srgb = ImageCms.createProfile("sRGB")
            converted = ImageCms.profileToProfile(
                picture, io.BytesIO(profile), srgb, outputMode="RGB"
            )
        except ImageCms.PyCMSError:
            converted = None
        picture = converted or picture
    return picture.convert("RGB")
