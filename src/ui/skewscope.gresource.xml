<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/skewscope/Skewscope">
    <file>choice-list.ui</file>
    <file>clocks-page.ui</file>
    <file>correction-panel.ui</file>
    <file>details-pane.ui</file>
    <file>filter-bar.ui</file>
    <file>part-dialog.ui</file>
    <file>progress-bar.ui</file>
    <file>picture-dialog.ui</file>
    <file>style.css</file>
    <file>tables-page.ui</file>
    <file>timeline-page.ui</file>
    <file>welcome-page.ui</file>
    <file>window.ui</file>
  </gresource>
  <gresource prefix="/io/github/skewscope/Skewscope/icons/scalable/apps">
    <file>io.github.skewscope.Skewscope.svg</file>
    <file>io.github.skewscope.Skewscope-symbolic.svg</file>
  </gresource>
</gresources>
