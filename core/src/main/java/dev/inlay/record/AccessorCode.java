package dev.inlay.record;

import static dev.inlay.record.CompiledClass.GETFIELD;
import static dev.inlay.record.CompiledClass.INVOKESPECIAL;
import static dev.inlay.record.CompiledClass.INVOKEVIRTUAL;
import static dev.inlay.record.CompiledClass.LOADS;
import static dev.inlay.record.CompiledClass.PUTFIELD;
import static java.lang.invoke.MethodType.methodType;

import dev.inlay.record.CompiledClass.Instruction;
import java.io.IOException;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads from class files what getters and setters do with the fields of their class. */
final class AccessorCode {

    private final Class<?> javaClass;
    private final Set<String> visited = new HashSet<>();
    private final Set<String> fields = new HashSet<>();

    private AccessorCode(Class<?> javaClass) {
        this.javaClass = javaClass;
    }

    /** The fields that a getter reads, itself or through other methods of its class; null if the code cannot be seen. */
    static @Nullable Set<String> fieldsRead(Class<?> javaClass, Method getter) {
        AccessorCode reader = new AccessorCode(javaClass);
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

    /** Those of the setters that are fields, or are seen to do no more than {@code this.field = value} and return. */
    static Set<Member> onlyAssigning(List<Member> setters) {
        Map<Class<?>, CompiledClass> classes = new HashMap<>();
        Set<Member> plain = new HashSet<>();
        for (Member setter : setters) {
            if (!(setter instanceof Method method) || onlyAssigns(method, classes)) {
                plain.add(setter);
            }
        }
        return plain;
    }

    private static boolean onlyAssigns(Method setter, Map<Class<?>, CompiledClass> classes) {
        try {
            Class<?> owner = setter.getDeclaringClass();
            CompiledClass compiled = classes.containsKey(owner) ? classes.get(owner) : new CompiledClass(owner);
            classes.put(owner, compiled);
            List<Instruction> code = compiled.instructions(
                    setter.getName(),
                    methodType(setter.getReturnType(), setter.getParameterTypes())
                            .descriptorString());
            // The rest is the return, with or without a value.
            return code.size() == (setter.getReturnType() == void.class ? 4 : 5)
                    && code.get(1).variable(LOADS) == 1
                    && code.get(2).opcode() == PUTFIELD;
        } catch (IOException noCodeToSee) {
            return false;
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
