"""The manual in a window of its own, with its contents, a search, and back and forward."""

from PySide6.QtCore import QSignalBlocker, Qt, QUrl
from PySide6.QtGui import QFont, QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QListWidgetItem, QToolButton, QWidget

from workbench.gui.help import manual
from workbench.gui.help.page import PageView
from workbench.gui.widgets.enabling import allow
from workbench.gui.widgets.fields import search_field, text_list
from workbench.gui.widgets.layouts import side_by_side, stacked
from workbench.gui.widgets.messages import Notice
from workbench.gui.widgets.screen import keep_on_screen
from workbench.gui.widgets.theme import GAP, MARGIN, icon_button

_ADDRESS = Qt.ItemDataRole.UserRole
_MOST_FOUND = 40
Key = QKeySequence.StandardKey


class HelpWindow(QWidget):
    """It has no parent, so that it can be read while a dialog blocks the main window."""

    def __init__(self) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self._behind: list[tuple[str, int]] = []
        self._ahead: list[tuple[str, int]] = []
        """Pages, and how far each was scrolled."""
        self.back = self._arrow("left", "Back", Key.Back)
        self.back.clicked.connect(lambda: self._retrace(self._behind, self._ahead))
        self.forward = self._arrow("right", "Forward", Key.Forward)
        self.forward.clicked.connect(lambda: self._retrace(self._ahead, self._behind))
        self.search = search_field(
            "Search the manual", "Search the manual", lambda _: self._fill_list()
        )
        self.search.returnPressed.connect(self._next_found)
        self.list = text_list("Contents", 1)
        self.list.setFixedWidth(240)
        self.list.currentItemChanged.connect(self._follow_list)
        self.notice, self.view = Notice(), PageView()
        self.view.anchorClicked.connect(self._follow_link)
        QShortcut(Key.Find, self, self._start_search)
        for keys in (Key.Close, Key.Cancel):
            QShortcut(keys, self, self.close)

        tools = side_by_side(self.back, self.forward, self.search, spacing=2)
        left, right = stacked(tools, self.list), stacked(self.notice, self.view)
        side_by_side(
            left, (right, 1), on=self, spacing=GAP, margins=(MARGIN, MARGIN, MARGIN, MARGIN)
        )
        self.resize(1120, 700)
        self._fill_list()

    def open(self, address: str) -> None:
        self.search.clear()
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        keep_on_screen(self)
        self.show()
        if address != self.view.page:
            self.go_to(address)
        self.view.setFocus()
        self.raise_()
        self.activateWindow()

    def go_to(self, address: str) -> None:
        page, _, anchor = address.partition("#")
        if self.view.page:
            self._behind.append(self._place())
        self._ahead.clear()
        self._show(page or self.view.page, 0)
        self.view.scrollToAnchor(anchor)

    def _arrow(self, picture: str, name: str, keys: Key) -> QToolButton:
        arrow = icon_button(picture, name)
        QShortcut(keys, self, arrow.click)
        return arrow

    def _place(self) -> tuple[str, int]:
        return self.view.page, self.view.verticalScrollBar().value()

    def _retrace(self, towards: list[tuple[str, int]], away: list[tuple[str, int]]) -> None:
        away.append(self._place())
        self._show(*towards.pop())

    def _show(self, page: str, scrolled: int) -> None:
        self.notice.clear()
        if page != self.view.page:
            self.view.show_page(page)
        self.view.verticalScrollBar().setValue(min(scrolled, self.view.scroll_range()))
        self.setWindowTitle(f"{manual.titles()[page]} – Ensemble Workbench Help")
        allow(self.back, self._behind, "This is the first page that you opened.")
        allow(self.forward, self._ahead, "You have not gone back.")
        self._point_at_page()

    def _follow_link(self, link: QUrl) -> None:
        if link.isRelative() and (link.path() or self.view.page) in manual.titles():
            self.go_to(f"{link.path()}#{link.fragment()}")
        else:
            QApplication.clipboard().setText(link.toString())
            self.notice.say(f"{link.toString()} is outside the manual. Its address is copied.")

    def _follow_list(self, item: QListWidgetItem | None) -> None:
        if item and (address := item.data(_ADDRESS)):
            self.go_to(address)
            if words := self.search.text().split():
                self.view.mark(words, address.partition("#")[2])

    def _start_search(self) -> None:
        self.search.setFocus()
        self.search.selectAll()

    def _next_found(self) -> None:
        if self.search.text().strip():
            self.list.setCurrentRow((self.list.currentRow() + 1) % self.list.count())

    def _fill_list(self) -> None:
        with QSignalBlocker(self.list):
            self.list.clear()
        self.view.setExtraSelections([])
        if query := self.search.text().strip():
            titles = manual.titles()
            for found in manual.search(query)[:_MOST_FOUND]:
                self._list(f"{found.title}\n   in {titles[found.page]}", found.address)
            if not self.list.count():
                self._list("Nothing found. Try fewer words.", "")
        else:
            for part, pages in manual.contents().items():
                self._list(part, "")
                for page, title in pages.items():
                    self._list(f"   {title}", page)
            self._point_at_page()

    def _list(self, words: str, address: str) -> None:
        item = QListWidgetItem(words, self.list)
        item.setData(_ADDRESS, address)
        if not address:
            font = self.font()
            font.setWeight(QFont.Weight.DemiBold)
            item.setFont(font)
            item.setFlags(Qt.ItemFlag.NoItemFlags)

    def _point_at_page(self) -> None:
        if not self.search.text().strip():
            listed = [self.list.item(row).data(_ADDRESS) for row in range(self.list.count())]
            page = self.view.page
            with QSignalBlocker(self.list):
                self.list.setCurrentRow(listed.index(page) if page and page in listed else -1)
