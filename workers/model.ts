import { expose } from 'comlink';
import { Instrument } from '../src/measure/instrument';

expose(new Instrument(navigator.gpu));
