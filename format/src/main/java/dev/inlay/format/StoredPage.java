package dev.inlay.format;

import dev.inlay.metadata.PageType;
import dev.inlay.metadata.Statistics;

/**
 * A page, as its header describes it.
 *
 * @param offset where the header begins in the file
 * @param size the page's bytes in the file, with the header
 * @param valueCount how many levels a data page holds: its values, nulls and empty lists
 * @param rowCount what a V2 header says; {@link Statistics#UNKNOWN} for other pages
 * @param nullCount what a V2 header says; {@link Statistics#UNKNOWN} for other pages
 */
public record StoredPage(PageType type, long offset, long size, int valueCount, long rowCount, long nullCount) {}
