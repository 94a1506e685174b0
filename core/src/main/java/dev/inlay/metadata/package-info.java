/**
 * What a file says about itself: row groups, column chunks, statistics, page indexes and bloom filters. Whatever these
 * types hand out has been checked against the file, and statistics that cannot be trusted are left out.
 */
@NullMarked
package dev.inlay.metadata;

import org.jspecify.annotations.NullMarked;
