package dev.phin.verify;

import dev.phin.verify.Types.Signature;
import java.util.HashMap;
import java.util.Map;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;

/** The class whose methods are checked, with the descriptors that they share parsed once. */
final class Subject {
    final ClassNode node;
    final int version;
    private final Map<String, Signature> signatures = new HashMap<>(128);

    Subject(ClassNode node) {
        this.node = node;
        version = node.version & 0xFFFF;
    }

    Signature signature(String descriptor) {
        Signature signature = signatures.get(descriptor);
        if (signature == null) {
            signature = new Signature(descriptor);
            signatures.put(descriptor, signature);
        }
        return signature;
    }

    boolean declaresField(String name, String descriptor) {
        for (FieldNode field : node.fields) {
            if (field.name.equals(name) && field.desc.equals(descriptor)) {
                return true;
            }
        }
        return false;
    }
}
