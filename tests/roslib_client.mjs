// Uses a running Roboy through roslib, and prints what it saw as JSON.
// Arguments: roslib's module, and the server's address.

const [library, url] = process.argv.slice(2);
const { Ros, Service, Topic } = await import(library);

const ros = new Ros({ url });

const first = (options, condition = () => true) =>
  new Promise((resolve) => {
    const topic = new Topic({ ros, ...options });
    topic.subscribe((message) => {
      if (!condition(message)) return;
      topic.unsubscribe();
      resolve(message);
    });
  });

const { topics } = await new Promise((resolve, reject) => ros.getTopics(resolve, reject));

new Topic({
  ros,
  name: "/roboy/middleware/JointCommand",
  messageType: "roboy_communication_middleware/msg/JointCommand",
}).publish({ link_name: ["neck_4"], angle: [0.25] });

const pitch = (state) => state.position[state.name.indexOf("neck_4")];
const state = await first(
  { name: "/joint_states", messageType: "sensor_msgs/msg/JointState", compression: "cbor" },
  (message) => Math.abs(pitch(message) - 0.25) < 1e-3,
);

const image = await first({
  name: "/roboy/camera/image_raw",
  messageType: "sensor_msgs/msg/Image",
  compression: "cbor",
});

const pause = new Service({ ros, name: "/sim/pause", serviceType: "std_srvs/srv/SetBool" });
const resumed = await new Promise((resolve, reject) =>
  pause.callService({ data: false }, resolve, reject),
);

console.log(
  JSON.stringify({
    topics,
    positions: state.position.constructor.name,
    pixels: image.data.length,
    resumed: resumed.success,
  }),
);
ros.close();
