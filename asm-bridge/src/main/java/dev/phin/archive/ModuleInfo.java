package dev.phin.archive;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Attribute;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.commons.ModuleHashesAttribute;
import org.objectweb.asm.tree.ClassNode;

/**
 * What a module's descriptor says that limits optimization.
 *
 * @param pinned the modules whose hashes it records: they stop resolving if a byte of them changes
 */
public record ModuleInfo(String name, List<String> pinned) {

    /** The container's descriptor, or null if it has no readable one. */
    public static @Nullable ModuleInfo of(Container container) throws ArchiveException {
        for (Entry entry : container.entries) {
            if (entry.isFile() && ClassNames.isModuleInfo(entry.name())) {
                return parse(entry.read());
            }
        }
        return null;
    }

    public static @Nullable ModuleInfo parse(byte[] descriptor) {
        ClassNode node = new ClassNode();
        try {
            new ClassReader(descriptor).accept(node, new Attribute[] {new ModuleHashesAttribute()}, 0);
        } catch (RuntimeException damagedOrTooNew) {
            return null;
        }
        List<String> pinned = List.of();
        for (Attribute attribute : node.attrs == null ? List.<Attribute>of() : node.attrs) {
            if (attribute instanceof ModuleHashesAttribute hashes) {
                pinned = hashes.modules;
            }
        }
        return node.module == null ? null : new ModuleInfo(node.module.name, pinned);
    }
}
