"""Boxes joined by lines, which can be clicked, dragged and zoomed."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QHelpEvent, QMouseEvent, QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QApplication, QToolTip

from workbench.figures.plot import Plot
from workbench.figures.style import ACCENT, FAINT, INK, MUTED, PAPER, literal

LINE_HEIGHT, PADDING, BAR_HEIGHT, DOT_WIDTH = 15, 6, 5, 12
_MARGIN, _BADGE = 8, 7
_LEAST_WORDED_SCALE = 0.3
_ZOOM_STEP = 1.4
_MOST_SAVED_PIXELS, _LONGEST_SAVED_SIDE = 3e6, 8000
"""A larger diagram is saved at a smaller scale, so that its PNG stays within bounds."""
_Align = Qt.AlignmentFlag


class Line(NamedTuple):
    text: str
    ink: str = INK
    dot: QColor | None = None
    aside: str = ""
    """It stands at the right end."""


class Box(NamedTuple):
    area: QRectF
    lines: Sequence[Line]
    key: object = None
    """What a click on it is about. Without one it cannot be clicked."""
    tip: str = ""
    fill: str = PAPER
    edge: str = FAINT
    bar: Sequence[tuple[QColor, float]] = ()
    """Shares that fill its foot."""
    badge: str = ""
    """One sign, in a ring on its right edge."""


class Link(NamedTuple):
    start: QPointF
    end: QPointF
    width: float = 1.0
    colour: str = FAINT


class Diagram(Plot):
    """Its units are pixels at full size. It fits itself to its room until the user moves it."""

    least_scale = 0.0
    """It never shrinks further by itself."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._item = _DiagramItem()
        self._pressed = QPoint()
        self.moved = False
        self._key: Sequence[tuple[str, QColor | str]] = ()
        self.addItem(self._item)
        self.invertY()
        self.hideAxis("bottom")
        self.hideAxis("left")
        self.getPlotItem().setContentsMargins(0, 0, 0, 0)
        self.setMouseEnabled(True, True)
        self.setAspectLocked()
        self.disableAutoRange()
        self.getViewBox().sigResized.connect(self._follow_size)
        self.getViewBox().sigRangeChangedManually.connect(self._note_move)

    @property
    def boxes(self) -> Sequence[Box]:
        return self._item.boxes

    @property
    def magnification(self) -> float:
        return float(self.getViewBox().width() / self.viewRect().width())

    def show_boxes(self, boxes: Sequence[Box], links: Sequence[Link]) -> None:
        self._item.replace(boxes, links)

    def show_key(self, colours: Iterable[tuple[str, QColor | str]]) -> None:
        self._key = list(colours)
        super().show_key(self._key)

    def for_saving(self) -> Plot:
        """Returns a hidden copy with room for every box. It is gone after this turn."""
        copy, size = Diagram(self.accessibleName()), self._item.boundingRect().size()
        size *= min(
            1,
            (_MOST_SAVED_PIXELS / size.width() / size.height()) ** 0.5,
            _LONGEST_SAVED_SIDE / max(size.width(), size.height()),
        )
        copy.show_boxes(self.boxes, self._item.links)
        if self._key:
            copy.show_key(self._key)
        key_height = self.height() - self.getViewBox().height()
        copy.setParent(self, Qt.WindowType.Window)
        copy.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        copy.setFixedSize(max(round(size.width()), 360), round(size.height() + key_height))
        copy.show()
        copy.grab()  # That lays it out.
        copy.fit()
        copy.deleteLater()
        return copy

    def arrange(self) -> None:
        """Lays the boxes out anew, for a diagram whose content depends on its room."""

    def press(self, key: object) -> None:
        """Answers a click on a box."""

    def fitting_scale(self) -> float:
        room, whole = self.getViewBox().size(), self._item.boundingRect()
        return float(min(room.width() / whole.width(), room.height() / whole.height(), 1.1))

    def fit(self, least_scale: float = 0.0) -> None:
        """Shows the whole diagram or, if that would be smaller than `least_scale`, its start."""
        scale = max(self.fitting_scale(), least_scale, 1e-6)
        whole, view = self._item.boundingRect(), QRectF(QPointF(), self.getViewBox().size() / scale)
        view.moveCenter(whole.center())
        if view.width() < whole.width():
            view.moveLeft(whole.left())
        if view.height() < whole.height():
            top = self.boxes[0].area.center().y() - view.height() / 2
            view.moveTop(min(max(top, whole.top()), whole.bottom() - view.height()))
        self.setRange(view, padding=0)

    def zoom(self, steps: int) -> None:
        self.moved = True
        self.getViewBox().scaleBy((_ZOOM_STEP**-steps,) * 2)

    def box_at(self, position: QPoint) -> Box | None:
        point = self.getViewBox().mapSceneToView(self.mapToScene(position))
        near = (box for box in self.boxes if box.area.adjusted(0, 0, _BADGE, 0).contains(point))
        return next(near, None)

    def position_of(self, box: Box) -> QPoint:
        return QPoint(self.mapFromScene(self.getViewBox().mapViewToScene(box.area.center())))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = event.position().toPoint()
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        position = event.position().toPoint()
        still = (position - self._pressed).manhattanLength() < QApplication.startDragDistance()
        box = self.box_at(position)
        if still and event.button() is Qt.MouseButton.LeftButton and box and box.key is not None:
            self.press(box.key)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        box, shapes = self.box_at(event.position().toPoint()), Qt.CursorShape
        live = box and box.key is not None
        self.viewport().setCursor(shapes.PointingHandCursor if live else shapes.OpenHandCursor)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            box = self.box_at(event.pos())
            QToolTip.showText(event.globalPos(), literal(box.tip if box else ""), self)
            return True
        return bool(super().viewportEvent(event))

    def _follow_size(self) -> None:
        if self.boxes and not self.moved:
            self.arrange()
            self.fit(self.least_scale)

    def _note_move(self) -> None:
        self.moved = True


def box_font() -> QFont:
    """Without hinting, words keep their width at any zoom."""
    font = QApplication.font()
    font.setPixelSize(12)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return font


class _DiagramItem(pg.GraphicsObject):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.boxes: Sequence[Box] = ()
        self.links: Sequence[Link] = ()
        self._bounds = QRectF(0, 0, 1, 1)

    def replace(self, boxes: Sequence[Box], links: Sequence[Link]) -> None:
        self.prepareGeometryChange()
        self.boxes, self.links, bounds = boxes, links, QRectF()
        for box in boxes:
            bounds |= box.area
        self._bounds = bounds.adjusted(-2, -2, _MARGIN + 2, 2)
        self.update()

    def boundingRect(self) -> QRectF:
        return self._bounds

    def paint(self, painter: QPainter, *_: object) -> None:
        view = self.getViewBox().viewRect().adjusted(-_MARGIN, -_MARGIN, _MARGIN, _MARGIN)
        worded = self.getViewBox().width() / view.width() >= _LEAST_WORDED_SCALE
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(box_font())
        for start, end, width, colour in self.links:
            if QRectF(start, end).normalized().adjusted(0, -1, 0, 1).intersects(view):
                path, middle = QPainterPath(start), (start.x() + end.x()) / 2
                path.cubicTo(QPointF(middle, start.y()), QPointF(middle, end.y()), end)
                painter.strokePath(path, QPen(QColor(colour), width, c=Qt.PenCapStyle.FlatCap))
        for box in self.boxes:
            if box.area.intersects(view):
                _paint_box(painter, box)
                if worded or self._exportOpts is not False:  # A saved drawing can be enlarged.
                    _paint_words(painter, box)


def _paint_box(painter: QPainter, box: Box) -> None:
    painter.setPen(QPen(QColor(box.edge), 1))
    painter.setBrush(QColor(box.fill))
    painter.drawRoundedRect(box.area, 4, 4)
    inside = box.area.adjusted(PADDING, 0, -PADDING, -4)
    left = inside.left()
    for colour, share in box.bar:
        width = share * inside.width()
        painter.fillRect(QRectF(left, inside.bottom() - BAR_HEIGHT, width, BAR_HEIGHT), colour)
        left += width


def _paint_words(painter: QPainter, box: Box) -> None:
    metrics, area = painter.fontMetrics(), box.area
    spare = area.height() - len(box.lines) * LINE_HEIGHT - (BAR_HEIGHT + 3 if box.bar else 0)
    for place, (text, ink, dot, aside) in enumerate(box.lines):
        top = area.top() + spare / 2 + place * LINE_HEIGHT
        room = QRectF(area.left() + PADDING, top, area.width() - 2 * PADDING, LINE_HEIGHT)
        if dot:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(dot)
            painter.drawEllipse(QPointF(room.left() + 4, room.center().y()), 4, 4)
            room.adjust(DOT_WIDTH, 0, 0, 0)
        if aside:
            painter.setPen(QColor(MUTED))
            painter.drawText(room, _Align.AlignRight | _Align.AlignVCenter, aside)
            room.adjust(0, 0, -metrics.horizontalAdvance(aside) - PADDING, 0)
        painter.setPen(QColor(ink))
        brief = metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, int(room.width()) + 1)
        painter.drawText(room, _Align.AlignVCenter | Qt.TextFlag.TextSingleLine, brief)
    if box.badge:
        ring = QRectF(area.right() - _BADGE, area.center().y() - _BADGE, 2 * _BADGE, 2 * _BADGE)
        painter.setPen(QPen(QColor(ACCENT), 1))
        painter.setBrush(QColor(PAPER))
        painter.drawEllipse(ring)
        painter.drawText(ring.translated(0, -1), _Align.AlignCenter, box.badge)
