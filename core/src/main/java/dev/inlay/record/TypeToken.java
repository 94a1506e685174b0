package dev.inlay.record;

import dev.inlay.SchemaException;
import java.lang.reflect.AnnotatedParameterizedType;
import java.util.Map;

/** Names a generic class with its type arguments: {@code RecordType.of(new TypeToken<Page<Order>>() {})}. */
@SuppressWarnings("UnusedTypeParameter") // It is read by reflection.
public abstract class TypeToken<T> {
    protected TypeToken() {}

    final DeclaredType type() {
        if (getClass().getSuperclass() != TypeToken.class
                || !(getClass().getAnnotatedSuperclass() instanceof AnnotatedParameterizedType token)) {
            throw new SchemaException("A TypeToken needs its type argument, as in new TypeToken<Page<Order>>() {}");
        }
        return DeclaredType.of(token.getAnnotatedActualTypeArguments()[0], Map.of());
    }
}
