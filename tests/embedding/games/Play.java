import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;

/** Plays a game as test_games.py describes. It finds the package's classes by reflection, and so suits any. */
class Play {
    public static void main(String[] words) throws ReflectiveOperationException {
        Class<?>[] classes = Class.forName(words[0] + ".Rules").getClasses();
        for (Class<?> each : classes) Class.forName(each.getName());
        for (String entry : Arrays.copyOfRange(words, 1, words.length)) {
            Class<?> kind = Arrays.stream(classes).filter(each -> each.getSimpleName().equalsIgnoreCase(entry.replace("_", "") + "call")).findAny().get();
            Object call = kind.getConstructor().newInstance();
            for (long seed = 1; seed <= 2; seed++) {
                try {
                    Object outcome = kind.getMethod("run", long.class).invoke(call, seed);
                    System.out.println(outcome);
                    for (Method field : outcome.getClass().getDeclaredMethods()) {
                        for (Method setter : kind.getDeclaredMethods()) {
                            boolean isItsOwn = setter.getName().equalsIgnoreCase("with" + field.getName().replace("_", ""));
                            if (isItsOwn) call = setter.invoke(call, field.invoke(outcome));
                        }
                    }
                } catch (InvocationTargetException thrown) {
                    Throwable fault = thrown.getCause();
                    if (!fault.getClass().getSimpleName().equals("RulesException")) throw thrown;
                    System.out.println("\"" + fault.getClass().getMethod("status").invoke(fault) + "\"");
                }
            }
        }
    }
}
