<?xml version="1.0" encoding="UTF-8"?>
<schemalist gettext-domain="skewscope">
  <schema id="io.github.skewscope.Skewscope" path="/io/github/skewscope/Skewscope/">
    <key name="window-size" type="(ii)">
      <default>(1280, 800)</default>
      <summary>The width and height of a new window</summary>
    </key>
    <key name="window-maximized" type="b">
      <default>false</default>
      <summary>Whether a new window is maximized</summary>
    </key>
    <key name="show-panel" type="b">
      <default>true</default>
      <summary>Whether the Correction panel is shown</summary>
    </key>
    <key name="panel-width" type="i">
      <range min="0" max="32767"/>
      <default>0</default>
      <summary>The width of the Correction panel, or 0 for its natural one</summary>
    </key>
    <key name="details-height" type="i">
      <range min="0" max="32767"/>
      <default>0</default>
      <summary>The height of the selection’s details, or 0 for their natural one</summary>
    </key>
    <key name="color-scheme" type="s">
      <choices>
        <choice value="system"/>
        <choice value="light"/>
        <choice value="dark"/>
      </choices>
      <default>'system'</default>
      <summary>Whether the style is light or dark, or follows the system</summary>
    </key>
    <key name="recent-traces" type="aay">
      <default>[]</default>
      <summary>The paths of the traces that were opened last, newest first</summary>
    </key>
    <key name="presets" type="a(sus)">
      <default>[]</default>
      <summary>The user’s own presets</summary>
      <description>Each has a name, a format version and settings. In version 1 the settings are options of “skewscope-cli sync”. Presets of other versions are kept but not offered.</description>
    </key>
  </schema>
</schemalist>
