package dev.phin.archive;

import java.nio.ByteBuffer;
import java.util.List;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;

/** A damaged class among sound ones is copied. To copy one that is all there is would pass a failure off as success. */
public final class Damage {
    private Damage() {}

    /** Fails if an input is a damaged class file, or if the inputs have classes and every one is damaged. */
    public static void refuse(List<Container> inputs) throws ArchiveException {
        for (Container input : inputs) {
            if (input instanceof LoneClass && isDamaged(input.entries.getFirst().read())) {
                throw new ArchiveException(input.location(), "damaged class file");
            }
        }
        Entry damaged = null;
        for (Container input : inputs) {
            for (Container container : input.tree()) {
                for (Entry entry : container.entries) {
                    if (entry.className != null) {
                        if (!isDamaged(entry.read())) {
                            return;
                        }
                        damaged = entry;
                    }
                }
            }
        }
        if (damaged != null) {
            throw new ArchiveException(damaged.location(), "damaged class file, and there is no sound one");
        }
    }

    /** A class that is too new may well be sound. */
    private static boolean isDamaged(byte[] classFile) {
        try {
            if (ByteBuffer.wrap(classFile).getInt() != Input.CLASS_MAGIC) {
                return true;
            }
            new ClassReader(classFile).accept(new ClassNode(), 0);
            return false;
        } catch (RuntimeException | StackOverflowError e) {
            return !String.valueOf(e.getMessage()).startsWith("Unsupported class file major version");
        }
    }
}
