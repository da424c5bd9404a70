#include "model/net.h"

#include "base/order.h"

void
skew_nets_clear(SkewNets *nets)
{
  SKEW_FOR_EACH (item, &nets->items) {
    SKEW_FOR_EACH (label, &item->labels)
      g_strfreev(label->lines);
    g_free(item->labels.at);
    g_free(item->bends.at);
    g_free(item->name);
    g_strfreev(item->lines);
  }
  SKEW_FOR_EACH (name, &nets->names)
    g_free(*name);
  skew_vector_clear(&nets->items);
  skew_vector_clear(&nets->names);
}

guint32
skew_nets_find_place(const SkewNets *nets, guint32 place)
{
  for (guint32 i = 0; i < nets->items.len; i++)
    if (nets->items.at[i].place == place)
      return i;
  return SKEW_NONE;
}

guint32
skew_net_steps_find(const SkewNetSteps *steps, guint32 event)
{
  guint32 i = SKEW_BISECT(k, 0, steps->len, steps->at[k].event < event);
  return i < steps->len && steps->at[i].event == event ? steps->at[i].item : SKEW_NONE;
}
