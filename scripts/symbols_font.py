"""Writes static/fonts/symbols.woff2. static/fonts/LICENSE.txt says how to run it."""

import re
import sys

from fontTools import subset
from fontTools.pens.transformPen import TransformPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont

# The width of a character in the usual monospaced fonts, in em.
CELL = 0.6

with open("static/styles.css") as styles:
    wanted = subset.parse_unicodes(re.search(r"unicode-range:([^;]+);", styles.read())[1])

font = TTFont(sys.argv[1], recalcTimestamp=False)
subsetter = subset.Subsetter(subset.Options(hinting=False, layout_features=[], notdef_outline=False))
subsetter.populate(unicodes=wanted)
subsetter.subset(font)
if missing := set(wanted) - set(font.getBestCmap()):
    sys.exit(f"The font lacks {' '.join(map(chr, sorted(missing)))}")

# Each glyph is centred in one terminal cell, and shrunk if it is wider.
cell, glyphs, fitted = round(CELL * font["head"].unitsPerEm), font["glyf"], {}
for name in font.getBestCmap().values():
    glyph, pen = glyphs[name], TTGlyphPen(None)
    scale = min(1, cell / (glyph.xMax - glyph.xMin))
    left, up = (cell - scale * (glyph.xMin + glyph.xMax)) / 2, (1 - scale) * (glyph.yMin + glyph.yMax) / 2
    if name == font.getBestCmap()[ord("⎿")]:
        # Symbola's is small. Claude draws it as a corner that comes down the cell's middle and leads to the right.
        scale = cell / 2 / (glyph.xMax - glyph.xMin)
        left, up = cell / 2 - scale * glyph.xMin, cell / 4
    glyph.draw(TransformPen(pen, (scale, 0, 0, scale, left, up)), glyphs)
    fitted[name] = pen.glyph()
for name, glyph in fitted.items():
    glyph.recalcBounds(glyphs)
    glyphs[name], font["hmtx"][name] = glyph, (cell, glyph.xMin)

font.flavor = "woff2"
font.save("static/fonts/symbols.woff2")
