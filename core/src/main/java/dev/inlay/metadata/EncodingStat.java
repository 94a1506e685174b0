package dev.inlay.metadata;

/** How many pages of a column chunk have this type and encode their values this way. */
public record EncodingStat(PageType pageType, Encoding encoding, int pageCount) {}
