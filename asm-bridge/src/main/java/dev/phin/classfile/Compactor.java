package dev.phin.classfile;

import java.util.ArrayList;
import java.util.List;

/** Puts the constant pool of a class that ASM has written in the order that deflates best. */
public final class Compactor {
    private Compactor() {}

    public static byte[] compact(byte[] bytes) {
        Image image = new Image(bytes, Integer.MAX_VALUE);
        if (image.isOpaque()) {
            return bytes;
        }
        List<Assembler.Part> parts = new ArrayList<>();
        List<Body> bodies = new ArrayList<>();
        for (Image.Method method : image.methods) {
            parts.add(new Assembler.Part(method, false, method.body(), false));
            if (method.body() != null) {
                bodies.add(method.body());
            }
        }
        return new Assembler(image, image, parts)
                .reordering(new NarrowConstants(image.pool.count, bodies).plan())
                .bytes();
    }
}
