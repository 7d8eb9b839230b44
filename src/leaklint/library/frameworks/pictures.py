"""Libraries that read images or draw plots."""

from leaklint.library.api import Does, Framework, rows
from leaklint.library.frameworks.numpy import ARRAYS

_READERS = rows(Does.READ_ITEM, "imread open", "filename|fname|fp|uri as path")
_WRITERS = rows(
    Does.SAVE,
    "imsave imwrite",
    "filename|fname|uri as path, arr|im|image|img as saved",
    one_row=True,
)
_PLOTS = _READERS | rows(Does.SET_LIMITS, "axis set_xlim set_ylim xlim ylim")

IMAGES = Framework("PIL cv2 imageio skimage", _READERS | _WRITERS)
MATPLOTLIB = Framework("matplotlib", _PLOTS, aliases={"plt": "matplotlib.pyplot"}, plots=True)
PYLAB = Framework("pylab", ARRAYS | _PLOTS, star_import="numpy", plots=True)
SEABORN = Framework(
    "seaborn", rows(Does.DATASET, "load_dataset"), aliases={"sns": "seaborn"}, plots=True
)
CHARTS = Framework(
    "altair bokeh missingno plotly", modules={".data.": rows(Does.DATASET, "*")}, plots=True
)
