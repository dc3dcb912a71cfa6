// One etcd cluster's membership rules, behind its JSON gateway. `membership.test.ts` holds them to the real ones.
const HEALTH_INTERVAL_MS = 5000;
const ELECTION_MS = 1200;
const CATCH_UP_MS = 200;

/** For a request that etcd leaves unanswered. */
export const SILENCE = Symbol("silence");

/** Not the product's arithmetic, which is under test. */
export const isMajority = (voters, counts) => 2 * voters.filter(counts).length > voters.length;

const isUp = ({ upSince }) => upSince !== undefined;
const refusal = (message) => ({ status: 400, body: JSON.stringify({ message: `etcdserver: ${message}` }) });
const reply = (body = {}) => ({ status: 200, body: JSON.stringify(body) });

export class Etcd {
  members = [];
  /** Its followers go on naming it until the next election. */
  leader;
  lastId = 0;
  /** Only a restore raises it. */
  revision = 1;
  #election;

  constructor(clock, log, founders) {
    Object.assign(this, { clock, log });
    for (const founder of founders) this.#admit({ ...founder, votes: true });
  }

  get voters() {
    return this.members.filter(({ votes }) => votes);
  }

  get hasQuorum() {
    return isMajority(this.voters, isUp);
  }

  /** It can commit. */
  get works() {
    return this.members.includes(this.leader) && isUp(this.leader) && this.hasQuorum;
  }

  at(peerUrl) {
    return this.members.find((member) => member.peerUrl === peerUrl);
  }

  /** The member that a process with no data becomes, given these peers, or nothing if it exits. */
  join(peerUrl, peers) {
    const member = this.at(peerUrl);
    const agrees = peers.length === this.members.length && peers.every((peer) => this.at(peer));
    return agrees && member?.name === "" && this.members.some(({ serves }) => serves) ? member : undefined;
  }

  /** Whether it stays up, which a removed member does not. */
  start(member, name) {
    if (!this.members.includes(member)) return false;
    Object.assign(member, { upSince: this.clock.now, ownName: name });
    this.#review();
    return true;
  }

  stop(member) {
    if (!isUp(member)) return;
    Object.assign(member, { upSince: undefined, downSince: this.clock.now, serves: false });
    this.#review();
  }

  /** `asked` is up. */
  answer(asked, path, request) {
    if (!asked.serves) return SILENCE;
    if (path === "maintenance/status") return this.#status(asked);
    if (!asked.votes) return refusal("rpc not supported for learner");
    const target = this.members.find(({ id }) => id === (request.ID ?? request.targetID));
    switch (path) {
      case "cluster/member/list":
        return request.linearizable && !this.works ? SILENCE : this.#list();
      case "cluster/member/add":
        return this.#add(asked, request.peerURLs[0], !request.isLearner);
      case "cluster/member/promote":
        return this.#promote(target);
      case "cluster/member/remove":
        return this.#remove(asked, target);
      case "maintenance/transfer-leadership":
        return this.#handOver(asked, target);
      default:
        throw new Error(`The model of etcd does not know ${path}`);
    }
  }

  #status({ id, votes }) {
    const lead = this.leader ? { leader: this.leader.id } : { errors: ["etcdserver: no leader"] };
    return reply({ header: { member_id: id, revision: `${this.revision}` }, isLearner: !votes, ...lead });
  }

  #list() {
    return reply({
      members: this.members.map(({ id, name, peerUrl, votes }) => ({
        ID: id,
        name,
        peerURLs: [peerUrl],
        isLearner: !votes,
      })),
    });
  }

  #add(asked, peerUrl, votes) {
    if (this.#connectedTo(asked) < this.voters.length) return refusal("unhealthy cluster");
    if (!this.works) return SILENCE;
    if (this.at(peerUrl)) return refusal("Peer URLs already exists");
    if (!votes && this.members.length > this.voters.length) return refusal("too many learner members in cluster");
    this.#admit({ name: "", peerUrl, votes });
    return this.#committed(`adds ${peerUrl}`);
  }

  #promote(member) {
    if (!this.works) return SILENCE;
    if (!member) return refusal("member not found");
    if (member.votes) return refusal("can only promote a learner member");
    if (!member.inSync) return refusal("can only promote a learner member which is in sync with leader");
    member.votes = true;
    return this.#committed(`promotes ${member.name}`);
  }

  #remove(asked, member) {
    if (member?.votes) {
      const rest = this.voters.filter((voter) => voter !== member);
      if (!isMajority(rest, ({ name }) => name))
        return refusal("re-configuration failed due to not enough started members");
      if (isUp(member) && 2 * (this.#connectedTo(asked) - 1) <= rest.length) return refusal("unhealthy cluster");
    }
    if (!this.works) return SILENCE;
    if (!member) return refusal("member not found");
    this.members = this.members.filter((other) => other !== member);
    this.stop(member);
    return this.#committed(`removes ${member.name || member.peerUrl}`);
  }

  #handOver(asked, heir) {
    if (asked !== this.leader) return refusal("not leader");
    if (!heir?.votes) return refusal("bad leader transferee");
    if (!this.works || !isUp(heir)) return SILENCE;
    this.leader = heir;
    return this.#committed(`is led by ${heir.name}`);
  }

  /** The voters with which it has had an unbroken connection for long enough, itself included. */
  #connectedTo(asked) {
    const since = (voter) => Math.max(voter.upSince ?? Infinity, asked.upSince);
    return this.voters.filter((voter) => voter === asked || this.clock.now - since(voter) >= HEALTH_INTERVAL_MS).length;
  }

  #admit(member) {
    this.members.push({ id: String(++this.lastId), downSince: this.clock.now, ...member });
  }

  #committed(what) {
    this.log(what);
    this.#review();
    return reply();
  }

  /** A member serves clients, and has a name, once it has written through the leader. */
  #review() {
    if (!this.works) {
      this.#election ??= this.clock.after(ELECTION_MS, () => this.#elect());
      return;
    }
    for (const member of this.members.filter((each) => isUp(each) && !each.serves)) {
      Object.assign(member, { serves: true, name: member.ownName });
      this.clock.after(CATCH_UP_MS, () => Object.assign(member, { inSync: member.inSync || isUp(member) }));
    }
  }

  #elect() {
    this.#election = undefined;
    if (this.works) return;
    const up = this.voters.filter(isUp);
    this.leader = this.hasQuorum ? up[this.clock.now % up.length] : undefined;
    this.log(this.leader ? `elects ${this.leader.ownName}` : "has no quorum");
    if (this.leader) this.#review();
  }
}
