/* A list row that keeps one setting and a document in step, both ways. Main thread only. */
#pragma once

#include "ui/document.h"
#include "ui/setting-table.h"

#include <adwaita.h>

/* A floating AdwActionRow that bears the setting's name. */
GtkWidget *skew_setting_row_new(const SkewSetting *setting, SkewDocument *document);
