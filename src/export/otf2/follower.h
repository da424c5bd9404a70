/* Several handles may write one OTF2 archive, as the ranks of a parallel program do. The first
 * makes the folders and the anchor. The others, its *followers*, write only the files of locations,
 * and so need to hear nothing from it but that the folders are there. */
#pragma once

#include <otf2/otf2.h>

/* In place of its collective callbacks, once the first has made the folders. */
void skew_otf2_make_follower(OTF2_Archive *archive);
