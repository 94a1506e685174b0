package dev.inlay.record;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The code of a class's methods, and the constants that it refers to, as its class file has them. */
final class CompiledClass {
    static final int LOADS = 21;
    static final int IINC = 132;
    static final int GETFIELD = 180;
    static final int PUTFIELD = 181;
    static final int INVOKEVIRTUAL = 182;
    static final int INVOKESPECIAL = 183;

    /** The length of each instruction by its opcode, or 0 where that varies. */
    private static final String LENGTHS = "1".repeat(16) + "23233" + "2".repeat(5) + "1".repeat(28) + "2".repeat(5)
            + "1".repeat(73) + "3" + "1".repeat(20) + "3".repeat(16) + "200" + "1".repeat(6) + "3".repeat(7)
            + "553231133110" + "43355";

    record Instruction(int opcode, int operand) {
        /** The local variable of a load or a store, whichever group of opcodes begins at {@code first}; else -1. */
        int variable(int first) {
            int shortForm = opcode - first - 5;
            return opcode < first || shortForm >= 20 ? -1 : shortForm < 0 ? operand : shortForm % 4;
        }
    }

    /** The constant pool: texts, and the indexes that other entries hold. */
    private Object[] constants = {};

    private final Map<String, ByteBuffer> code = new HashMap<>();

    /** Throws if the class has no file, as a generated one does, or one that is not understood. */
    CompiledClass(Class<?> type) throws IOException {
        try (InputStream file = type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
            if (file == null) {
                throw new IOException(type.getName() + " has no class file");
            }
            read(new DataInputStream(new ByteArrayInputStream(file.readAllBytes())));
        }
    }

    private void read(DataInputStream in) throws IOException {
        in.skipNBytes(8);
        constants = new Object[in.readUnsignedShort()];
        for (int i = 1; i < constants.length; i++) {
            switch (in.readUnsignedByte()) {
                case 1 -> constants[i] = in.readUTF();
                case 7, 8, 16, 19, 20 -> constants[i] = new int[] {in.readUnsignedShort()};
                case 3, 4, 9, 10, 11, 12, 17, 18 ->
                    constants[i] = new int[] {in.readUnsignedShort(), in.readUnsignedShort()};
                case 5, 6 -> constants[i++] = in.readLong(); // A long or a double takes two entries.
                case 15 -> in.skipNBytes(3);
                default -> throw new IOException("Unknown kind of constant");
            }
        }
        in.skipNBytes(6);
        in.skipNBytes(2L * in.readUnsignedShort());
        readMembers(in); // Fields and methods have the same layout.
        readMembers(in);
    }

    private void readMembers(DataInputStream in) throws IOException {
        for (int members = in.readUnsignedShort(); members > 0; members--) {
            in.skipNBytes(2);
            String member = (String) constants[in.readUnsignedShort()] + constants[in.readUnsignedShort()];
            for (int attributes = in.readUnsignedShort(); attributes > 0; attributes--) {
                Object attribute = constants[in.readUnsignedShort()];
                ByteBuffer body = ByteBuffer.wrap(in.readNBytes(in.readInt()));
                if (attribute.equals("Code")) {
                    code.put(member, body.slice(8, body.getInt(4)));
                }
            }
        }
    }

    /** The instructions of the method with this name and descriptor, if the class declares it with a body. */
    @Nullable
    ByteBuffer code(String name, String descriptor) {
        return code.get(name + descriptor);
    }

    /** The same one by one; none if the class does not declare the method with a body. */
    List<Instruction> instructions(String name, String descriptor) throws IOException {
        List<Instruction> instructions = new ArrayList<>();
        ByteBuffer bytes = code(name, descriptor);
        for (int at = 0, length; bytes != null && at < bytes.limit(); at += length) {
            int opcode = bytes.get(at) & 0xFF;
            length = LENGTHS.charAt(opcode) - '0';
            if (length == 0) {
                throw new IOException(name + " has a switch or too many variables");
            }
            int operand =
                    length == 1 ? 0 : length == 2 || opcode == IINC ? bytes.get(at + 1) & 0xFF : bytes.getChar(at + 1);
            instructions.add(new Instruction(opcode, operand));
        }
        return instructions;
    }

    /** A text of a member's reference: (0, 0) is its class, (1, 0) its name and (1, 1) its descriptor. */
    String text(int reference, int part, int subpart) {
        return (String) constants[((int[]) constants[((int[]) constants[reference])[part]])[subpart]];
    }
}
