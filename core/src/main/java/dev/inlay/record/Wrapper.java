package dev.inlay.record;

import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The classes that are stored as their content, or as a null when they are empty. */
enum Wrapper {
    NONE,
    OPTIONAL,
    INT,
    LONG,
    DOUBLE;

    static Wrapper of(Class<?> raw) {
        if (raw == Optional.class) {
            return OPTIONAL;
        }
        return raw == OptionalInt.class
                ? INT
                : raw == OptionalLong.class ? LONG : raw == OptionalDouble.class ? DOUBLE : NONE;
    }

    DeclaredType content(DeclaredType wrapper) {
        return switch (this) {
            case NONE -> wrapper;
            case OPTIONAL -> wrapper.arguments().get(0);
            case INT -> DeclaredType.of(Integer.class);
            case LONG -> DeclaredType.of(Long.class);
            case DOUBLE -> DeclaredType.of(Double.class);
        };
    }

    @Nullable
    Object wrap(@Nullable Object value) {
        return switch (this) {
            case NONE -> value;
            case OPTIONAL -> Optional.ofNullable(value);
            case INT -> value == null ? OptionalInt.empty() : OptionalInt.of((Integer) value);
            case LONG -> value == null ? OptionalLong.empty() : OptionalLong.of((Long) value);
            case DOUBLE -> value == null ? OptionalDouble.empty() : OptionalDouble.of((Double) value);
        };
    }
}
