"""A plot as a vector drawing, and that as SVG, PDF or PNG."""

import html
import re
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import (
    QBrush,
    QFont,
    QFontInfo,
    QFontMetricsF,
    QImage,
    QPageSize,
    QPaintDevice,
    QPaintEngine,
    QPainter,
    QPainterPath,
    QPdfWriter,
    QPicture,
    QPixmap,
    QPolygonF,
    QTextDocument,
    QTextItem,
    QTransform,
)
from PySide6.QtSvg import QSvgGenerator

from workbench.engine.runtime.atomic import replacing
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Progress
from workbench.figures.plot import Plot
from workbench.figures.style import INK, PAPER

DPI = 96
"""Of the pixels that drawings and pages are measured in."""
PNG_DPI = 300
_NO_TEXT = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]")  # XML cannot hold these
_SVG_TEXT = re.compile(r'(<text [^>]*)font-family="[^"]*"( font-size="(\d+)"[^>]*>([^<]*))')


class Drawing:
    """Made on the GUI thread, and then of use on any.

    A plot whose key stands elsewhere in the window holds that as HTML, in its property `key`.
    """

    def __init__(self, plot: Plot) -> None:
        self.size: QSize = plot.viewport().size()
        self._picture, scene = QPicture(), plot.scene()
        # In export mode, pyqtgraph draws symbols as shapes and not as cached bitmaps.
        items = [item for item in scene.items() if hasattr(item, "setExportMode")]
        scene.prepareForPaint()
        with QPainter(self._picture) as painter:
            painter.setFont(plot.font())
            for item in items:
                item.setExportMode(True, {"antialias": True})
            plot.render(painter, QRectF(plot.viewport().rect()), plot.viewport().rect())
            for item in items:
                item.setExportMode(False)
            if words := plot.property("key"):
                key = QTextDocument()
                key.setHtml(f'<center style="color: {INK}">{words}</center>')
                key.setTextWidth(self.size.width())
                painter.translate(0, self.size.height())
                key.drawContents(painter)
                self.size += QSize(0, round(key.size().height()))

    def paint(self, painter: QPainter) -> None:
        tracer = _Tracer(painter, self._picture)
        with QPainter(tracer) as tracing:
            self._picture.play(tracing)

    def svg(self) -> bytes:
        buffer, generator = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        generator.setOutputDevice(buffer)
        generator.setResolution(DPI)
        generator.setSize(self.size)
        generator.setViewBox(QRectF(QPointF(), QSizeF(self.size)))
        with QPainter(generator) as painter:
            self.paint(painter)
        return _SVG_TEXT.sub(_in_any_font, bytes(buffer.data().data()).decode()).encode()

    def pdf(self) -> bytes:
        buffer = QBuffer()
        points = QPageSize(
            QSizeF(self.size) * (72 / DPI),
            QPageSize.Unit.Point,
            matchPolicy=QPageSize.SizeMatchPolicy.ExactMatch,
        )
        writer = pdf_writer(buffer, points)
        with QPainter(writer) as painter:
            self.paint(painter)
        return bytes(buffer.data().data())

    def image(self) -> QImage:
        image = QImage(self.size * (PNG_DPI / DPI), QImage.Format.Format_RGB32)
        image.fill(PAPER)
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(PNG_DPI / DPI, PNG_DPI / DPI)
            self.paint(painter)
        image.setDotsPerMeterX(round(PNG_DPI / 0.0254))
        image.setDotsPerMeterY(round(PNG_DPI / 0.0254))
        return image

    def png(self) -> bytes:
        buffer = QBuffer()
        self.image().save(buffer, "PNG")  # type: ignore[call-overload]
        return bytes(buffer.data().data())

    def save(self, path: Path, progress: Progress) -> None:
        spell = {".svg": self.svg, ".pdf": self.pdf, ".png": self.png}.get(path.suffix.lower())
        if spell is None:
            raise UserError(f"'{path.name}' must end in .svg, .pdf or .png, to say which to write.")
        with replacing(path) as draft:
            draft.write_bytes(spell())
            progress.check()


def _in_any_font(text: re.Match[str]) -> str:
    """The reader may lack our font. Held to its width, another neither overlaps nor is cut off."""
    font = QFont("Inter")
    font.setPixelSize(int(text[3]))
    width = QFontMetricsF(font).horizontalAdvance(html.unescape(text[4]))
    held = f'textLength="{width:.1f}" lengthAdjust="spacingAndGlyphs"'
    return f'{text[1]}{held} font-family="Inter, Helvetica, Arial, sans-serif"{text[2]}'


def pdf_writer(buffer: QBuffer, size: QPageSize) -> QPdfWriter:
    """Makes a writer that writes into memory, because Qt would keep quiet about a full disk."""
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setCreator("Ensemble Workbench")
    writer.setResolution(DPI)
    writer.setPageSize(size)
    writer.setPageMargins(QMarginsF())
    return writer


class _Tracer(QPaintDevice):
    def __init__(self, target: QPainter, like: QPicture) -> None:
        super().__init__()
        self._engine, self._like = _TracingEngine(target), like

    def paintEngine(self) -> QPaintEngine:
        return self._engine

    def metric(self, metric: QPaintDevice.PaintDeviceMetric) -> int:
        return self._like.metric(metric)


class _TracingEngine(QPaintEngine):
    """Passes shapes on in the plot's pixels, with pens that scale.

    pyqtgraph draws in the data's units with pens of a fixed width on the device. Those would be
    hairlines at 300 dpi, and programs that do not know SVG's fixed strokes make blots of them.
    """

    def __init__(self, target: QPainter) -> None:
        super().__init__(QPaintEngine.PaintEngineFeature.AllFeatures)
        self._target, self._origin, self._clip = target, target.transform(), QPainterPath()

    def begin(self, device: QPaintDevice) -> bool:
        self._target.save()
        return True

    def end(self) -> bool:
        self._target.restore()
        return True

    def type(self) -> QPaintEngine.Type:
        return QPaintEngine.Type.User

    def updateState(self, state: object) -> None:
        """The painter is asked instead, when something is drawn."""

    def drawPath(self, path: QPainterPath) -> None:
        self._trace(path, self.painter().brush())

    def drawPolygon(self, points: list[QPointF], mode: object) -> None:  # type: ignore[override]
        path = QPainterPath()
        path.addPolygon(QPolygonF(points))
        if mode == QPaintEngine.PolygonDrawMode.PolylineMode:
            self._trace(path, QBrush())
        else:
            path.closeSubpath()
            self.drawPath(path)

    def drawTextItem(self, where: QPointF, item: QTextItem) -> None:  # type: ignore[override]
        font = QFont(item.font())
        font.setPixelSize(QFontInfo(font).pixelSize())
        self._prepare(self.painter().transform())
        self._target.setFont(font)
        self._target.setPen(self.painter().pen().color())
        self._target.drawText(where, _NO_TEXT.sub(" ", item.text()))

    def drawPixmap(self, box: QRectF, pixmap: QPixmap, part: QRectF) -> None:  # type: ignore[override]
        self._prepare(self.painter().transform())
        self._target.drawPixmap(box, pixmap, part)

    def _trace(self, path: QPainterPath, brush: QBrush) -> None:
        pen, transform = self.painter().pen(), self.painter().transform()
        scale = 1 if pen.isCosmetic() else abs(transform.determinant()) ** 0.5
        pen.setWidthF(scale * pen.widthF() or 1)
        pen.setCosmetic(False)
        self._prepare(QTransform())
        self._target.setPen(pen)
        self._target.setBrush(brush)
        self._target.drawPath(transform.map(path))

    def _prepare(self, transform: QTransform) -> None:
        source, target = self.painter(), self._target
        clip = _clip_in_pixels(source) if source.hasClipping() else QPainterPath()
        if clip != self._clip:
            self._clip, how = clip, Qt.ClipOperation
            target.setTransform(self._origin)
            target.setClipPath(clip, how.NoClip if clip.isEmpty() else how.ReplaceClip)
        if target.transform() != transform * self._origin:  # Every change makes an SVG longer.
            target.setTransform(transform * self._origin)
        target.setOpacity(source.opacity())


def _clip_in_pixels(painter: QPainter) -> QPainterPath:
    """In the data's units, Qt would round the clip to whole numbers, and cut lines short."""
    transform = painter.transform()
    painter.setTransform(QTransform())
    clip = painter.clipPath()
    painter.setTransform(transform)
    return clip
