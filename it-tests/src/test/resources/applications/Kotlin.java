// needs com.facebook:ktfmt:0.64
package app;

public class Kotlin {
    public static void main(String[] args) throws Exception {
        System.out.println(com.facebook.ktfmt.format.Formatter.format("""
                import b.B
                import a.A
                /** A   box. */
                data class Box(val width:Int,val a:A,val b:B){fun area()=when{width>0->listOf(1,2).map{it*width}.sum()
                else->0}}"""));
        try {
            com.facebook.ktfmt.format.Formatter.format("fun (");
        } catch (Exception e) {
            System.out.println(e);
        }
    }
}
