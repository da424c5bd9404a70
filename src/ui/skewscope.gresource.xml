<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/skewscope/Skewscope">
    <file>choice-list.ui</file>
    <file>clocks-page.ui</file>
    <file>correction-panel.ui</file>
    <file>details-pane.ui</file>
    <file>episode-pane.ui</file>
    <file>filter-bar.ui</file>
    <file>io-page.ui</file>
    <file>metric-editor.ui</file>
    <file>metrics-page.ui</file>
    <file>part-dialog.ui</file>
    <file>progress-bar.ui</file>
    <file>picture-dialog.ui</file>
    <file>query-page.ui</file>
    <file>recoveries-page.ui</file>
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
  <gresource prefix="/io/github/skewscope/Skewscope/icons/scalable/actions">
    <file alias="skew-clocks-symbolic.svg">pages/skew-clocks-symbolic.svg</file>
    <file alias="skew-io-symbolic.svg">pages/skew-io-symbolic.svg</file>
    <file alias="skew-recoveries-symbolic.svg">pages/skew-recoveries-symbolic.svg</file>
    <file alias="skew-metrics-symbolic.svg">pages/skew-metrics-symbolic.svg</file>
    <file alias="skew-query-symbolic.svg">pages/skew-query-symbolic.svg</file>
    <file alias="skew-tables-symbolic.svg">pages/skew-tables-symbolic.svg</file>
    <file alias="skew-timeline-symbolic.svg">pages/skew-timeline-symbolic.svg</file>
  </gresource>
</gresources>
