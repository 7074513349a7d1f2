"""Every column as a thumbnail. Only those that come on screen are ever counted."""

from PySide6.QtCore import QRect, QRectF, QSize, QStringListModel, Qt, QTimer
from PySide6.QtGui import QHelpEvent, QPainter
from PySide6.QtWidgets import (
    QAbstractItemView,
    QListView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QToolTip,
)

from workbench.engine.data.summaries import Summary, summarise
from workbench.engine.data.table import Column
from workbench.engine.runtime.progress import Progress
from workbench.figures.distribution import paint_thumbnail
from workbench.figures.style import ACCENT_TINT, INK, on_screen
from workbench.gui.background.jobs import JobRunner
from workbench.gui.background.latest import Latest
from workbench.gui.data.shown import Shown
from workbench.gui.widgets.items import Index
from workbench.gui.widgets.messages import tooltip

_TILE = QSize(142, 104)


class Overview(QListView):
    def __init__(self, jobs: JobRunner) -> None:
        super().__init__(uniformItemSizes=True)
        self.setAccessibleName("All columns")
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setMouseTracking(True)
        self._names = QStringListModel(self)
        self.setModel(self._names)
        self.setItemDelegate(_Thumbnails(self))
        self.summaries: dict[Column, Summary] = {}
        self._columns: tuple[Column, ...] = ()
        self._wanted: dict[Column, None] = {}
        self._counting = Latest(jobs)
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._count)

    def show_table(self, shown: Shown) -> None:
        self._counting.stop()
        self._columns, self._colouring = shown.table.columns, shown.colouring
        self.summaries, self._wanted = {}, {}
        self._names.setStringList([column.name for column in self._columns])

    def summary(self, position: int) -> Summary | None:
        """The column's summary, or None until it is ready and the view is painted again."""
        column = self._columns[position]
        if column not in self.summaries:
            self._wanted[column] = None
            self._soon.start()
        return self.summaries.get(column)

    def _count(self) -> None:
        wanted, self._wanted, colouring = self._wanted, {}, self._colouring
        if self._counting.running or not wanted:
            return  # Painting its result will ask again for whatever is then on screen.

        def work(progress: Progress) -> dict[Column, Summary]:
            summaries = {}
            for column in wanted:
                progress.check()
                summaries[column] = summarise(column, colouring)
            return summaries

        self._counting.start(work, self._take)

    def _take(self, summaries: dict[Column, Summary]) -> None:
        self.summaries.update(summaries)
        self.viewport().update()


class _Thumbnails(QStyledItemDelegate):
    def __init__(self, overview: Overview) -> None:
        super().__init__(overview)
        self._summary = overview.summary

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return _TILE

    def helpEvent(
        self, event: QHelpEvent, view: QAbstractItemView, option: QStyleOptionViewItem, index: Index
    ) -> bool:
        QToolTip.showText(event.globalPos(), tooltip(index.data() or ""), view)
        return True

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        tile: QRect = option.rect
        painter.save()
        if option.state & (QStyle.StateFlag.State_MouseOver | QStyle.StateFlag.State_HasFocus):
            painter.fillRect(tile, on_screen(ACCENT_TINT))
        inside = tile.adjusted(9, 6, -9, -8)
        name = option.fontMetrics.elidedText(
            index.data(), Qt.TextElideMode.ElideMiddle, inside.width()
        )
        painter.setPen(on_screen(INK))
        painter.drawText(inside, Qt.TextFlag.TextSingleLine, name)
        if summary := self._summary(index.row()):
            paint_thumbnail(painter, QRectF(inside.adjusted(0, 21, 0, 0)), summary)
        painter.restore()
