package example;

import org.objectweb.asm.Type;

public class Main {
    public static void main(String[] args) {
        System.out.print(describe("[I"));
    }

    public static String describe(String descriptor) {
        return Type.getType(descriptor).getClassName();
    }
}
