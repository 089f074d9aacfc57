package dev.phin.engine;

import dev.phin.ir.ClassUnit;
import java.util.List;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;

/** Writes the fields that passes have declared. */
final class AddedFields {
    private AddedFields() {}

    static byte[] write(byte[] bytes, List<ClassUnit.Declaration> fields) {
        if (fields.isEmpty()) {
            return bytes;
        }
        // With the reader's pool, all that is there is copied as it is.
        ClassReader reader = new ClassReader(bytes);
        ClassWriter writer = new ClassWriter(reader, 0);
        reader.accept(writer, 0);
        fields.forEach(field -> writer.visitField(field.access(), field.name(), field.descriptor(), null, null)
                .visitEnd());
        return writer.toByteArray();
    }
}
