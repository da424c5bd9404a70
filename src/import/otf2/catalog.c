#include "import/otf2/catalog.h"

#include "model/timing.h"
#include <glib/gi18n.h>
#include <math.h>

static OTF2_CallbackCode
add(void *data, const char *title, SkewOtf2Definition definition)
{
  SkewOtf2Catalog *catalog = data;
  guint32 *index = skew_index_map_insert(&catalog->index, definition.id, definition.kind);

  if (*index == SKEW_NONE) {
    *index = catalog->definitions.len;
    skew_vector_push(&catalog->definitions, definition);
  } else {
    skew_notices_add(catalog->notices, SKEW_NOTICE_DUPLICATE_DEFINITION, 1, "%s %" G_GUINT64_FORMAT,
                     title, definition.id);
    g_free(definition.text);
    g_free(definition.members);
  }
  return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode
on_unknown(void *data)
{
  SkewOtf2Catalog *catalog = data;
  skew_notices_add(catalog->notices, SKEW_NOTICE_UNKNOWN_RECORD, 1, _("a global definition"));
  return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode
on_clock(void *data, uint64_t ticks_per_second, uint64_t offset, uint64_t length, uint64_t realtime)
{
  SkewOtf2Catalog *catalog = data;
  if (!catalog->ticks_per_second && ticks_per_second != OTF2_UNDEFINED_UINT64)
    catalog->ticks_per_second = ticks_per_second;
  if (!catalog->date && realtime <= G_MAXINT64 && offset <= SKEW_TIME_MAX) {
    catalog->date = (gint64)realtime;
    catalog->date_ticks = (gint64)offset;
  }
  return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode
on_string(void *data, OTF2_StringRef id, const char *text)
{
  return add(data, "String", (SkewOtf2Definition){SKEW_OTF2_STRING, id, .text = g_strdup(text)});
}

static OTF2_CallbackCode
on_node(void *data, OTF2_SystemTreeNodeRef id, OTF2_StringRef name, OTF2_StringRef class_name,
        OTF2_SystemTreeNodeRef parent)
{
  return add(data, "SystemTreeNode",
             (SkewOtf2Definition){SKEW_OTF2_NODE, id, name, parent, .other = class_name});
}

static OTF2_CallbackCode
on_domain(void *data, OTF2_SystemTreeNodeRef node, OTF2_SystemTreeDomain domain)
{
  if (domain != OTF2_SYSTEM_TREE_DOMAIN_SHARED_MEMORY)
    return OTF2_CALLBACK_SUCCESS;
  return add(data, "SystemTreeNodeDomain", (SkewOtf2Definition){SKEW_OTF2_SHARED_MEMORY, node});
}

static OTF2_CallbackCode
on_location_group(void *data, OTF2_LocationGroupRef id, OTF2_StringRef name,
                  OTF2_LocationGroupType type, OTF2_SystemTreeNodeRef node,
                  OTF2_LocationGroupRef creator)
{
  return add(data, "LocationGroup",
             (SkewOtf2Definition){SKEW_OTF2_LOCATION_GROUP, id, name, node, .other = creator,
                                  .type = type});
}

static OTF2_CallbackCode
on_location(void *data, OTF2_LocationRef id, OTF2_StringRef name, OTF2_LocationType type,
            uint64_t n_events, OTF2_LocationGroupRef group)
{
  if (id == OTF2_UNDEFINED_LOCATION)
    return on_unknown(data);
  return add(data, "Location",
             (SkewOtf2Definition){SKEW_OTF2_LOCATION, id, name, group, .type = type,
                                  .n_events = n_events});
}

static OTF2_CallbackCode
on_region(void *data, OTF2_RegionRef id, OTF2_StringRef name, OTF2_StringRef canonical_name,
          OTF2_StringRef description, OTF2_RegionRole role, OTF2_Paradigm paradigm,
          OTF2_RegionFlag flags, OTF2_StringRef file, uint32_t first_line, uint32_t last_line)
{
  return add(data, "Region",
             (SkewOtf2Definition){SKEW_OTF2_REGION, id, name, .type = role, .paradigm = paradigm});
}

static OTF2_CallbackCode
on_context(void *data, OTF2_CallingContextRef id, OTF2_RegionRef region,
           OTF2_SourceCodeLocationRef line, OTF2_CallingContextRef parent)
{
  return add(data, "CallingContext",
             (SkewOtf2Definition){SKEW_OTF2_CONTEXT, id, .parent = parent, .other = region});
}

static OTF2_CallbackCode
on_metric_member(void *data, OTF2_MetricMemberRef id, OTF2_StringRef name,
                 OTF2_StringRef description, OTF2_MetricType type, OTF2_MetricMode mode,
                 OTF2_Type value_type, OTF2_Base base, int64_t exponent, OTF2_StringRef unit)
{
  return add(
      data, "MetricMember",
      (SkewOtf2Definition){SKEW_OTF2_METRIC_MEMBER, id, name, .other = unit, .type = mode,
                           .scale = pow(base == OTF2_BASE_BINARY ? 2 : 10, (double)exponent)});
}

static OTF2_CallbackCode
on_metric_class(void *data, OTF2_MetricRef id, uint8_t n_members,
                const OTF2_MetricMemberRef *members, OTF2_MetricOccurrence occurrence,
                OTF2_RecorderKind recorder)
{
  guint64 *wide = g_new(guint64, n_members);
  for (guint i = 0; i < n_members; i++)
    wide[i] = members[i];
  return add(data, "MetricClass",
             (SkewOtf2Definition){SKEW_OTF2_METRIC, id, .parent = id, .n_members = n_members,
                                  .members = wide});
}

static OTF2_CallbackCode
on_metric_instance(void *data, OTF2_MetricRef id, OTF2_MetricRef metric_class,
                   OTF2_LocationRef recorder, OTF2_MetricScope scope_type, uint64_t scope)
{
  const guint64 references[] = {recorder, scope};
  return add(data, "MetricInstance",
             (SkewOtf2Definition){SKEW_OTF2_METRIC, id, .parent = metric_class, .type = scope_type,
                                  .members = g_memdup2(references, sizeof references)});
}

static OTF2_CallbackCode
on_group(void *data, OTF2_GroupRef id, OTF2_StringRef name, OTF2_GroupType type,
         OTF2_Paradigm paradigm, OTF2_GroupFlag flags, uint32_t n_members, const uint64_t *members)
{
  SkewOtf2Definition group = {
      .id = id, .paradigm = paradigm, .flags = flags, .n_members = n_members};

  if (type == OTF2_GROUP_TYPE_COMM_GROUP)
    group.kind = SKEW_OTF2_RANK_GROUP;
  else if (type == OTF2_GROUP_TYPE_COMM_SELF)
    group.kind = SKEW_OTF2_SELF_GROUP;
  else if (type == OTF2_GROUP_TYPE_COMM_LOCATIONS)
    group.kind = SKEW_OTF2_WORLD_GROUP;
  else if (type == OTF2_GROUP_TYPE_LOCATIONS)
    group.kind = SKEW_OTF2_PLAIN_GROUP;
  else
    return OTF2_CALLBACK_SUCCESS;
  group.members = g_memdup2(members, n_members * sizeof *members);
  return add(data, "Group", group);
}

static OTF2_CallbackCode
on_comm(void *data, OTF2_CommRef id, OTF2_StringRef name, OTF2_GroupRef group, OTF2_CommRef parent,
        OTF2_CommFlag flags)
{
  return add(data, "Comm",
             (SkewOtf2Definition){SKEW_OTF2_COMM, id, name, group, .other = OTF2_UNDEFINED_GROUP});
}

static OTF2_CallbackCode
on_inter_comm(void *data, OTF2_CommRef id, OTF2_StringRef name, OTF2_GroupRef first,
              OTF2_GroupRef second, OTF2_CommRef common, OTF2_CommFlag flags)
{
  return add(data, "InterComm",
             (SkewOtf2Definition){SKEW_OTF2_COMM, id, name, first, .other = second});
}

static OTF2_CallbackCode
on_window(void *data, OTF2_RmaWinRef id, OTF2_StringRef name, OTF2_CommRef comm,
          OTF2_RmaWinFlag flags)
{
  return add(data, "RmaWin", (SkewOtf2Definition){SKEW_OTF2_WINDOW, id, name, comm});
}

static OTF2_CallbackCode
on_parameter(void *data, OTF2_ParameterRef id, OTF2_StringRef name, OTF2_ParameterType type)
{
  return add(data, "Parameter", (SkewOtf2Definition){SKEW_OTF2_PARAMETER, id, name});
}

static OTF2_CallbackCode
on_attribute(void *data, OTF2_AttributeRef id, OTF2_StringRef name, OTF2_StringRef description,
             OTF2_Type type)
{
  return add(data, "Attribute", (SkewOtf2Definition){SKEW_OTF2_ATTRIBUTE, id, name});
}

static OTF2_CallbackCode
on_io_paradigm(void *data, OTF2_IoParadigmRef id, OTF2_StringRef identification,
               OTF2_StringRef name, OTF2_IoParadigmClass class, OTF2_IoParadigmFlag flags,
               uint8_t n_properties, const OTF2_IoParadigmProperty *properties,
               const OTF2_Type *types, const OTF2_AttributeValue *values)
{
  return add(data, "IoParadigm",
             (SkewOtf2Definition){SKEW_OTF2_IO_PARADIGM, id, identification, .other = name});
}

static OTF2_CallbackCode
on_io_file(void *data, OTF2_IoFileRef id, OTF2_StringRef name, OTF2_SystemTreeNodeRef scope)
{
  return add(data, "IoFile", (SkewOtf2Definition){SKEW_OTF2_IO_FILE, id, name, scope});
}

static OTF2_CallbackCode
on_io_handle(void *data, OTF2_IoHandleRef id, OTF2_StringRef name, OTF2_IoFileRef file,
             OTF2_IoParadigmRef paradigm, OTF2_IoHandleFlag flags, OTF2_CommRef comm,
             OTF2_IoHandleRef parent)
{
  return add(data, "IoHandle",
             (SkewOtf2Definition){SKEW_OTF2_IO_HANDLE, id, name, parent, file, .paradigm = paradigm,
                                  .flags = flags});
}

static OTF2_CallbackCode
on_io_handle_state(void *data, OTF2_IoHandleRef id, OTF2_IoAccessMode mode, OTF2_IoStatusFlag flags)
{
  return add(data, "IoPreCreatedHandleState",
             (SkewOtf2Definition){SKEW_OTF2_IO_HANDLE_STATE, id, .flags = flags});
}

gboolean
skew_otf2_catalog_read(SkewOtf2Catalog *catalog, OTF2_Reader *reader, guint64 count,
                       SkewNotices *notices)
{
  OTF2_GlobalDefReader *definitions = OTF2_Reader_GetGlobalDefReader(reader);
  if (!definitions)
    return FALSE;

  OTF2_GlobalDefReaderCallbacks *callbacks = OTF2_GlobalDefReaderCallbacks_New();
  OTF2_GlobalDefReaderCallbacks_SetUnknownCallback(callbacks, on_unknown);
  OTF2_GlobalDefReaderCallbacks_SetClockPropertiesCallback(callbacks, on_clock);
  OTF2_GlobalDefReaderCallbacks_SetStringCallback(callbacks, on_string);
  OTF2_GlobalDefReaderCallbacks_SetSystemTreeNodeCallback(callbacks, on_node);
  OTF2_GlobalDefReaderCallbacks_SetSystemTreeNodeDomainCallback(callbacks, on_domain);
  OTF2_GlobalDefReaderCallbacks_SetLocationGroupCallback(callbacks, on_location_group);
  OTF2_GlobalDefReaderCallbacks_SetLocationCallback(callbacks, on_location);
  OTF2_GlobalDefReaderCallbacks_SetRegionCallback(callbacks, on_region);
  OTF2_GlobalDefReaderCallbacks_SetCallingContextCallback(callbacks, on_context);
  OTF2_GlobalDefReaderCallbacks_SetMetricMemberCallback(callbacks, on_metric_member);
  OTF2_GlobalDefReaderCallbacks_SetMetricClassCallback(callbacks, on_metric_class);
  OTF2_GlobalDefReaderCallbacks_SetMetricInstanceCallback(callbacks, on_metric_instance);
  OTF2_GlobalDefReaderCallbacks_SetGroupCallback(callbacks, on_group);
  OTF2_GlobalDefReaderCallbacks_SetCommCallback(callbacks, on_comm);
  OTF2_GlobalDefReaderCallbacks_SetRmaWinCallback(callbacks, on_window);
  OTF2_GlobalDefReaderCallbacks_SetParameterCallback(callbacks, on_parameter);
  OTF2_GlobalDefReaderCallbacks_SetInterCommCallback(callbacks, on_inter_comm);
  OTF2_GlobalDefReaderCallbacks_SetAttributeCallback(callbacks, on_attribute);
  OTF2_GlobalDefReaderCallbacks_SetIoParadigmCallback(callbacks, on_io_paradigm);
  OTF2_GlobalDefReaderCallbacks_SetIoRegularFileCallback(callbacks, on_io_file);
  OTF2_GlobalDefReaderCallbacks_SetIoDirectoryCallback(callbacks, on_io_file);
  OTF2_GlobalDefReaderCallbacks_SetIoHandleCallback(callbacks, on_io_handle);
  OTF2_GlobalDefReaderCallbacks_SetIoPreCreatedHandleStateCallback(callbacks, on_io_handle_state);
  OTF2_Reader_RegisterGlobalDefCallbacks(reader, definitions, callbacks, catalog);
  OTF2_GlobalDefReaderCallbacks_Delete(callbacks);

  uint64_t n_read;
  catalog->notices = notices;
  return OTF2_Reader_ReadGlobalDefinitions(reader, definitions, count, &n_read) == OTF2_SUCCESS;
}

void
skew_otf2_catalog_clear(SkewOtf2Catalog *catalog)
{
  for (guint32 i = 0; i < catalog->definitions.len; i++) {
    g_free(catalog->definitions.at[i].text);
    g_free(catalog->definitions.at[i].members);
  }
  skew_vector_clear(&catalog->definitions);
  skew_index_map_clear(&catalog->index);
}

const SkewOtf2Definition *
skew_otf2_catalog_find(const SkewOtf2Catalog *catalog, SkewOtf2Kind kind, guint64 id)
{
  guint32 index = skew_index_map_get(&catalog->index, id, kind);
  return index == SKEW_NONE ? NULL : &catalog->definitions.at[index];
}

const char *
skew_otf2_catalog_get_string(const SkewOtf2Catalog *catalog, guint32 id)
{
  const SkewOtf2Definition *string = skew_otf2_catalog_find(catalog, SKEW_OTF2_STRING, id);
  return string ? string->text : NULL;
}
