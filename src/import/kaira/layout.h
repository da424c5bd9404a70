/* Reads how a Kaira project's nets are drawn, from the elements that import/kaira/net.c passes on.
 */
#pragma once

#include "base/index-map.h"
#include "model/net.h"

/* "" if there is none. */
const char *skew_kaira_find_attribute(const char **names, const char **values, const char *name);
guint32 skew_kaira_find_id(const char **names, const char **values, const char *name);

/* An element of a net. Returns its item, or NULL if it is none. An edge has the ids of its ends. */
SkewNetItem *skew_kaira_add_item(SkewNets *nets, const char *element, const char **names,
                                 const char **values);
/* An element of the last item, and then its text. */
void skew_kaira_add_part(SkewNetItem *item, const char *element, const char **names,
                         const char **values);
void skew_kaira_add_text(SkewNetItem *item, const char *element, const char *text);
/* Turns the ids of the edges' ends into items, and names the edges. */
void skew_kaira_link_edges(SkewNets *nets, const SkewIndexMap *item_of_id);
