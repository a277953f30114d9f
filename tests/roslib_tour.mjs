// Uses every rosapi call of roslib, and both ends of an action, and prints what it saw as JSON.
// Arguments: roslib's module, the server's address, and the name of the test's node.

const [library, url, node] = process.argv.slice(2);
const { Action, Param, Ros, Topic } = await import(library);

const ros = new Ros({ url });
const ask = (owner, method, ...args) =>
  new Promise((resolve, reject) => owner[method](...args, resolve, reject));

const STRING = "std_msgs/msg/String";
const SET_BOOL = "std_srvs/srv/SetBool";
const spare = new Param({ ros, name: `${node}:roslib` });
const seen = {
  actionServers: await ask(ros, "getActionServers"),
  topics: (await ask(ros, "getTopics")).topics,
  rawTypes: (await ask(ros, "getTopicsAndRawTypes")).typedefs_full_text,
  topicType: await ask(ros, "getTopicType", "/words"),
  topicsForType: await ask(ros, "getTopicsForType", STRING),
  publishers: await ask(new Topic({ ros, name: "/words", messageType: STRING }), "getPublishers"),
  services: await ask(ros, "getServices"),
  serviceType: await ask(ros, "getServiceType", "/switch"),
  servicesForType: await ask(ros, "getServicesForType", SET_BOOL),
  request: (await ask(ros, "getServiceRequestDetails", SET_BOOL)).typedefs[0].fieldnames,
  response: (await ask(ros, "getServiceResponseDetails", SET_BOOL)).typedefs[0].fieldnames,
  message: ros.decodeTypeDefs(await ask(ros, "getMessageDetails", STRING)),
  nodes: await ask(ros, "getNodes"),
  publishing: (await ask(ros, "getNodeDetails", node)).publishing,
  params: await ask(ros, "getParams"),
};
await ask(spare, "set", 3);
seen.param = await ask(spare, "get");
await ask(spare, "delete");

const actionType = "simrig_test_msgs/action/Count";

/** Send a goal, and give what came of it. `interfere` is called at each feedback. */
const run = (name, goal, interfere = () => {}) =>
  new Promise((resolve) => {
    const action = new Action({ ros, name, actionType });
    const feedback = [];
    const id = action.sendGoal(
      goal,
      ({ numbers }) => resolve({ feedback, numbers }),
      ({ number }) => {
        feedback.push(number);
        interfere(action, id);
      },
      (error) => resolve({ feedback, error }),
    );
  });

seen.succeeded = await run("/count", { up_to: 3 });
seen.rejected = await run("/count", { manner: "reject" });
seen.cancelled = await run("/count", { up_to: 1, manner: "hold" }, (it, id) => it.cancelGoal(id));
seen.allCancelled = await run("/count", { up_to: 1, manner: "hold" }, (it) => it.cancelAllGoals());

const served = new Action({ ros, name: "/roslib_count", actionType });
served.advertise(
  ({ up_to, manner }, id) => {
    served.sendFeedback(id, { number: up_to });
    if (manner === "") served.setSucceeded(id, { numbers: [up_to] });
    if (manner === "abort") served.setFailed(id);
  },
  (id) => served.setCanceled(id, { numbers: [] }),
);
seen.served = await run(served.name, { up_to: 4 });
seen.servedFailed = await run(served.name, { manner: "abort" });
seen.servedCancelled = await run(served.name, { manner: "hold" }, (it, id) => it.cancelGoal(id));
served.unadvertise();

console.log(JSON.stringify(seen));
ros.close();
