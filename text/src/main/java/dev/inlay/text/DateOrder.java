package dev.inlay.text;

/** The order of day and month in a date such as {@code 03/04/2024}. */
public enum DateOrder {
    /** The day comes first. */
    DMY,
    /** The month comes first. */
    MDY
}
