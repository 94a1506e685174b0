package dev.inlay.metadata;

/** What a page holds. The known types stand in the order of their numbers in a file. */
public enum PageType {
    DATA_PAGE,
    /** Named by the format, but never defined. */
    INDEX_PAGE,
    DICTIONARY_PAGE,
    DATA_PAGE_V2,
    /** Any type newer than this version of Inlay. */
    UNKNOWN;

    private static final PageType[] ALL = values();

    /** The type with this number, or {@link #UNKNOWN}. */
    public static PageType of(int id) {
        return id >= 0 && id < ALL.length ? ALL[id] : UNKNOWN;
    }

    /** Whether such a page holds a column's levels and values. */
    public boolean isData() {
        return this == DATA_PAGE || this == DATA_PAGE_V2;
    }
}
