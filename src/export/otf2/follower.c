#include "export/otf2/follower.h"

static OTF2_CallbackCode
get_size(void *data, OTF2_CollectiveContext *context, uint32_t *size)
{
  *size = 2;
  return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode
get_rank(void *data, OTF2_CollectiveContext *context, uint32_t *rank)
{
  *rank = OTF2_COLLECTIVES_ROOT + 1;
  return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode
broadcast(void *data, OTF2_CollectiveContext *context, void *outcome, uint32_t n, OTF2_Type type,
          uint32_t root)
{
  if (n != 1 || type != OTF2_TYPE_INT64)
    return OTF2_CALLBACK_ERROR;
  *(int64_t *)outcome = OTF2_SUCCESS;
  return OTF2_CALLBACK_SUCCESS;
}

/* The first opens before its followers and closes after them. */
static OTF2_CallbackCode
pass_barrier(void *data, OTF2_CollectiveContext *context)
{
  return OTF2_CALLBACK_SUCCESS;
}

/* The library demands the rest, but only SIONlib containers use them. */
static OTF2_CallbackCode
refuse_gather(void *data, OTF2_CollectiveContext *context, const void *in, void *out, uint32_t n,
              OTF2_Type type, uint32_t root)
{
  return OTF2_CALLBACK_ERROR;
}

static OTF2_CallbackCode
refuse_gatherv(void *data, OTF2_CollectiveContext *context, const void *in, uint32_t n_in,
               void *out, const uint32_t *n_out, OTF2_Type type, uint32_t root)
{
  return OTF2_CALLBACK_ERROR;
}

static OTF2_CallbackCode
refuse_scatterv(void *data, OTF2_CollectiveContext *context, const void *in, const uint32_t *n_in,
                void *out, uint32_t n_out, OTF2_Type type, uint32_t root)
{
  return OTF2_CALLBACK_ERROR;
}

void
skew_otf2_make_follower(OTF2_Archive *archive)
{
  static const OTF2_CollectiveCallbacks callbacks = {
      .otf2_get_size = get_size,
      .otf2_get_rank = get_rank,
      .otf2_barrier = pass_barrier,
      .otf2_bcast = broadcast,
      .otf2_gather = refuse_gather,
      .otf2_gatherv = refuse_gatherv,
      .otf2_scatter = refuse_gather,
      .otf2_scatterv = refuse_scatterv,
  };
  OTF2_Archive_SetCollectiveCallbacks(archive, &callbacks, NULL, NULL, NULL);
}
