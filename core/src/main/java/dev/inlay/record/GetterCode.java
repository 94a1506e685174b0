package dev.inlay.record;

import static dev.inlay.record.CompiledClass.GETFIELD;
import static dev.inlay.record.CompiledClass.INVOKESPECIAL;
import static dev.inlay.record.CompiledClass.INVOKEVIRTUAL;
import static java.lang.invoke.MethodType.methodType;

import dev.inlay.record.CompiledClass.Instruction;
import java.io.IOException;
import java.lang.reflect.Method;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads from class files which fields a getter takes its value from, itself or through other methods of its class. */
final class GetterCode {

    private final Class<?> javaClass;
    private final Set<String> visited = new HashSet<>();
    private final Set<String> fields = new HashSet<>();

    private GetterCode(Class<?> javaClass) {
        this.javaClass = javaClass;
    }

    /** The names of the fields, or null if the code cannot be seen. */
    static @Nullable Set<String> fieldsRead(Class<?> javaClass, Method getter) {
        GetterCode reader = new GetterCode(javaClass);
        try {
            reader.follow(
                    javaClass,
                    getter.getName(),
                    methodType(getter.getReturnType()).descriptorString());
            return reader.fields;
        } catch (IOException noCodeToSee) {
            return null;
        }
    }

    private void follow(@Nullable Class<?> owner, String name, String descriptor) throws IOException {
        if (owner == null || JavaShapes.isOfTheJdk(owner) || !visited.add(owner.getName() + "." + name + descriptor)) {
            return;
        }
        CompiledClass compiled = new CompiledClass(owner);
        List<Instruction> code = compiled.instructions(name, descriptor);
        if (code.isEmpty()) {
            follow(owner.getSuperclass(), name, descriptor);
        }
        for (Instruction each : code) {
            if (each.opcode() == GETFIELD || each.opcode() == INVOKEVIRTUAL || each.opcode() == INVOKESPECIAL) {
                Class<?> target = ownClass(compiled.text(each.operand(), 0, 0));
                String member = compiled.text(each.operand(), 1, 0);
                if (target != null && each.opcode() == GETFIELD) {
                    fields.add(member);
                } else if (target != null) {
                    follow(
                            each.opcode() == INVOKEVIRTUAL ? javaClass : target,
                            member,
                            compiled.text(each.operand(), 1, 1));
                }
            }
        }
    }

    /** The class or the superclass that a class file calls by this name, if any. */
    private @Nullable Class<?> ownClass(String name) {
        Class<?> found = javaClass;
        while (found != null && !found.getName().equals(name.replace('/', '.'))) {
            found = found.getSuperclass();
        }
        return found;
    }
}
