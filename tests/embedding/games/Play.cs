// Plays a game as test_games.py describes. It finds the package's classes by reflection, and so suits any.
using System;
using System.Linq;
using System.Reflection;

static class Play
{
    static object Call(object on, string method, params object[] arguments) =>
        on.GetType().GetMethod(method, arguments.Select(each => each.GetType()).ToArray()).Invoke(on, arguments);

    static void Main(string[] entries)
    {
        Type[] types = Assembly.GetExecutingAssembly().GetTypes();
        foreach (PropertyInfo constant in types.Single(type => type.Name == "Constants").GetProperties()) constant.GetValue(null);
        foreach (string entry in entries)
        {
            Type kind = types.Single(type => type.Name.ToLowerInvariant() == entry.Replace("_", "").ToLowerInvariant() + "call");
            object call = Activator.CreateInstance(kind);
            for (ulong seed = 1; seed <= 2; seed++)
            {
                try
                {
                    object outcome = Call(call, "Run", seed);
                    Console.WriteLine(Call(outcome, "ToJson"));
                    foreach (PropertyInfo field in outcome.GetType().GetProperties().Where(each => each.Name != "Log"))
                        call = kind.GetMethod("With" + field.Name.TrimEnd('_'))?.Invoke(call, new[] { field.GetValue(outcome) }) ?? call;
                }
                catch (TargetInvocationException thrown) when (thrown.InnerException.GetType().Name == "RulesException")
                {
                    Console.WriteLine($"\"{Call(thrown.InnerException, "get_Status")}\"");
                }
            }
        }
    }
}
